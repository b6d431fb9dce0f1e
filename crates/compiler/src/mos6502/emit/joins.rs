//! Decides what the registers hold where paths meet, and so what stays in them through loops.
//!
//! It starts with nothing anywhere, and keeps each change that makes the code cheaper, in the busiest places first.

use std::collections::BTreeMap;

use super::search::{Problem, Tree};
use super::state::Register::{A, X, Y};
use super::state::{Cell, Holding, REGISTERS, Register, State};
use crate::analysis::{Cfg, Loops};
use crate::codegen::{Arg, Op};
use crate::ir::BlockId;

/// How many times over a function may be searched, which keeps the time linear.
const EFFORT: usize = 20;
/// Short functions get more than their share, since that costs little and they hold the inner loops.
const LEAST_EFFORT: usize = 6000;
const LOOP_EFFORT: usize = 600;
/// The cells that are tried for a register at a join: one more than there are registers.
const CANDIDATES: usize = 4;

pub struct Plan<'a> {
    problem: &'a Problem<'a>,
    cfg: Cfg,
    /// The state of each block that starts a tree.
    pub joins: Vec<Option<State>>,
    /// The targets of jump tables, which get nothing in registers.
    tabled: Vec<bool>,
    roots: Vec<BlockId>,
    pub trees: BTreeMap<BlockId, Tree<'a>>,
    /// How many more instructions may be searched.
    effort: usize,
}

type Change = Vec<(BlockId, State)>;

pub fn plan<'a>(problem: &'a Problem<'a>) -> Plan<'a> {
    let code = problem.code;
    let (cfg, loops) = code.graph();
    let ends_in_table = |&block: &BlockId| code.blocks[block].insts.last().is_some_and(|last| last.op == Op::Table);
    let tabled: Vec<bool> = cfg.predecessors.iter().map(|from| from.iter().any(ends_in_table)).collect();
    let joins: Vec<_> =
        (0..code.blocks.len()).map(|id| (cfg.predecessors[id].len() != 1 || tabled[id]).then(State::default)).collect();
    let mut roots = vec![0; code.blocks.len()];
    cfg.order.iter().for_each(|&id| roots[id] = if joins[id].is_some() { id } else { roots[cfg.predecessors[id][0]] });
    let mut order: Vec<BlockId> = cfg.order.iter().copied().filter(|&id| roots[id] == id).collect();
    let trees = order.iter().map(|&root| (root, problem.solve(root, &joins))).collect();
    let mut plan =
        Plan { problem, cfg, joins, tabled, roots, trees, effort: (EFFORT * code.insts().count()).max(LEAST_EFFORT) };

    let busier = |a: &BlockId, b: &BlockId| code.blocks[*b].frequency.total_cmp(&code.blocks[*a].frequency);
    let mut nests: Vec<usize> = (0..loops.all.len()).collect();
    nests.sort_by(|&a, &b| busier(&loops.all[a].header, &loops.all[b].header));
    order.sort_by(busier);
    for index in nests {
        let candidates = plan.candidates(&loops, index);
        // However much has been spent on others, a loop gets to try its index.
        if loops.is_innermost(index) {
            plan.effort = plan.effort.max(LOOP_EFFORT);
        }
        while plan.improve(
            candidates
                .iter()
                .map(|&(register, held)| plan.through_loop(&loops.all[index].blocks, register, held))
                .collect(),
        ) {}
        let (own, rest) = order.into_iter().partition(|&join| loops.innermost[join] == Some(index));
        order = rest;
        own.into_iter().for_each(|join: BlockId| plan.follow_arrivals(join));
    }
    order.into_iter().filter(|&join| join != 0).for_each(|join| plan.follow_arrivals(join));
    plan
}

impl Plan<'_> {
    /// Makes the best of some changes, if any is a gain.
    fn improve(&mut self, changes: Vec<Change>) -> bool {
        let mut best: Option<(f32, Change, Vec<_>)> = None;
        for mut change in changes {
            change.retain(|&(join, state)| self.joins[join] != Some(state) && !self.tabled[join]);
            let mut roots: Vec<BlockId> = change
                .iter()
                .flat_map(|(join, _)| self.cfg.predecessors[*join].iter().chain([join]))
                .map(|&block| self.roots[block])
                .collect();
            roots.sort_unstable();
            roots.dedup();
            let size = roots
                .iter()
                .flat_map(|root| &self.trees[root].blocks)
                .map(|solved| self.problem.code.blocks[solved.block].insts.len())
                .sum();
            let Some(effort) = self.effort.checked_sub(size) else { continue };
            self.effort = effort;
            let before: Vec<_> = change.iter().map(|&(join, state)| (join, self.joins[join].replace(state))).collect();
            let trees: Vec<_> = roots.into_iter().map(|root| (root, self.problem.solve(root, &self.joins))).collect();
            before.into_iter().for_each(|(join, state)| self.joins[join] = state);
            let gain: f32 = trees.iter().map(|(root, tree)| self.trees[root].cost - tree.cost).sum();
            if gain > best.as_ref().map_or(0.01, |best| best.0) {
                best = Some((gain, change, trees));
            }
        }
        let Some((_, change, trees)) = best else { return false };
        change.into_iter().for_each(|(join, state)| self.joins[join] = Some(state));
        self.trees.extend(trees);
        true
    }

    /// Tries the states in which the paths arrive anyway, whole and a register at a time.
    fn follow_arrivals(&mut self, join: BlockId) {
        let now = self.joins[join].unwrap_or_default();
        let mut states = Vec::new();
        for solved in self.cfg.predecessors[join]
            .iter()
            .flat_map(|&from| self.trees[&self.roots[from]].blocks.iter().filter(move |solved| solved.block == from))
        {
            let mut arrival = solved.state;
            arrival.keep_only(&self.problem.live[join][0]);
            let held = |register: &Register| arrival[*register].cell.is_some();
            let adopt = |state: State, register: Register| {
                with(state, register, Holding { ahead: 0, constant: None, ..arrival[register] })
            };
            states.push(REGISTERS.into_iter().rev().filter(held).fold(now, adopt));
            states.extend(arrival.carry.map(|carry| State { carry: Some(carry), ..now }));
            states.extend(REGISTERS.into_iter().filter(held).map(|register| adopt(now, register)));
        }
        let mut changes: Vec<Change> = Vec::new();
        for change in states.into_iter().take(2 * CANDIDATES).map(|state| vec![(join, state)]) {
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
        let carries: Vec<Change> = changes.iter().filter(|change| change[0].1.carry.is_some()).cloned().collect();
        if self.improve(changes) && self.joins[join].is_some_and(|state| state.carry.is_none()) {
            let now = self.joins[join].unwrap_or_default();
            self.improve(
                carries.iter().map(|change| vec![(join, State { carry: change[0].1.carry, ..now })]).collect(),
            );
        }
    }

    /// The change that keeps something in a register at each join of a loop where it is live and the register is free.
    fn through_loop(&self, blocks: &[BlockId], register: Register, held: Holding) -> Change {
        let suits = |join: BlockId, state: &State| {
            let taken =
                state[register] != Holding::default() || held.cell.is_some_and(|cell| state.holder(cell).is_some());
            !taken && held.cell.is_none_or(|cell| self.problem.live[join][0].contains(cell.into()))
        };
        blocks
            .iter()
            .filter_map(|&join| {
                self.joins[join].filter(|state| suits(join, state)).map(|state| (join, with(state, register, held)))
            })
            .collect()
    }

    /// What a loop would most like in each register: indices and counters in X and Y, and its busiest values in A.
    fn candidates(&self, loops: &Loops, index: usize) -> Vec<(Register, Holding)> {
        let mut scores: BTreeMap<(bool, Cell), f32> = BTreeMap::new();
        let (mut written, mut offsets, mut stored) = (Vec::new(), Vec::new(), Vec::new());
        for block in loops.all[index].blocks.iter().map(|&id| &self.problem.code.blocks[id]) {
            for inst in &block.insts {
                let mut score = |in_a: bool, arg: &Arg, points: f32| {
                    arg.cell()
                        .into_iter()
                        .for_each(|cell| *scores.entry((in_a, cell as Cell)).or_default() += points * block.frequency);
                };
                for memory in inst.args().filter_map(Arg::memory) {
                    memory.index.iter().for_each(|index| score(false, index, 3.0));
                    offsets
                        .extend(memory.offset.number().filter(|_| !memory.base.is_empty() && memory.index.is_none()));
                }
                let counts = matches!(inst.op, Op::Ripple { from_carry: false, .. })
                    || matches!(inst.op, Op::Add(_)) && inst.sources[1].number().is_some();
                inst.sources.iter().take(1).for_each(|source| score(false, source, if counts { 3.0 } else { 0.5 }));
                inst.targets.iter().filter(|_| !counts).for_each(|target| score(true, target, 1.0));
                let stores = inst.op == Op::Move && inst.stores();
                inst.sources.iter().filter(|_| stores).for_each(|source| score(true, source, 0.9));
                stored.extend(inst.sources.first().and_then(Arg::number).filter(|_| stores));
                written.extend(inst.definitions().filter_map(|reg| reg.cell()));
            }
        }
        let live = &self.problem.live[loops.all[index].header][0];
        let mut ranked: Vec<_> = scores.into_iter().filter(|((_, cell), _)| live.contains((*cell).into())).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = |in_a: bool, count| {
            let cells = ranked.iter().filter(move |entry| entry.0.0 == in_a).take(count);
            cells.map(|&((_, cell), _)| Holding::of(cell, written.contains(&cell.into())))
        };
        let indices = best(false, CANDIDATES).flat_map(|held| [(X, held), (Y, held)]);
        let offset = offsets.first().map(|&offset| (Y, Holding::of_constant(offset as u16)));
        let filler = stored.first().map(|&byte| (A, Holding::of_constant(byte as u16)));
        indices.chain(best(true, 2).map(|held| (A, held))).chain(offset).chain(filler).collect()
    }
}

/// A cell is in only one register at a join.
fn with(mut state: State, register: Register, held: Holding) -> State {
    state.forget(|cell| held.cell == Some(cell));
    state[register] = held;
    state
}
