//! The search for the cheapest instructions.
//!
//! With a state fixed for each join, the rest of a function falls apart into trees of blocks. Within a tree, a beam
//! search follows the likeliest path, and each side branch then starts from the state that the best path gave it.

use petri_assembler::nmos6502::Mnemonic;

use super::state::{State, Tested};
use super::trial::{Step, Surroundings, Trial};
use crate::codegen::{BitSet, Code, Liveness, Op};
use crate::ir::BlockId;

/// One state for each way of putting two values into three registers. The time of a build grows with it.
const BEAM_WIDTH: usize = 6;
/// The cycles and bytes of a store, which a dirty register is likely to owe, and of a jump.
const STORE: (f32, f32) = (3.0, 2.0);
const JUMP: (f32, f32) = (3.0, 3.0);

/// A function, ready to be searched.
pub struct Problem<'a> {
    pub code: &'a Code,
    pub around: &'a Surroundings,
    /// What is live before each instruction of each block, and after the last.
    pub live: Vec<Vec<BitSet>>,
    /// How many cycles a byte of code is worth.
    pub byte_weight: f32,
}

/// The instructions chosen for a block.
pub struct Solved<'a> {
    pub block: BlockId,
    pub steps: Vec<Step<'a>>,
    /// For each operation, how many steps come before it, and the state then.
    pub starts: Vec<(usize, State)>,
    pub branch: Option<Mnemonic>,
    pub state: State,
}

pub struct Tree<'a> {
    pub blocks: Vec<Solved<'a>>,
    pub cost: f32,
}

#[derive(Clone, Copy)]
struct Path {
    state: State,
    cost: f32,
    /// The cost, with a guess at what the state will cost or save.
    rank: f32,
    /// The last link of its record.
    link: Option<usize>,
}

/// One operation on a path.
struct Link<'a> {
    before: Option<usize>,
    steps: Vec<Step<'a>>,
    branch: Option<Mnemonic>,
    state: State,
}

impl<'a> Problem<'a> {
    pub fn new(code: &'a Code, around: &'a Surroundings, byte_weight: f32) -> Self {
        let liveness = Liveness::of_cells(code);
        let live = (0..code.blocks.len())
            .map(|id| [vec![liveness.on_entry[id].clone()], liveness.after_each(code, id)].concat());
        Self { code, around, live: live.collect(), byte_weight }
    }

    fn price(&self, frequency: f32, (cycles, bytes): (f32, f32)) -> f32 {
        frequency * cycles + self.byte_weight * bytes
    }

    /// The state on one edge of a branch.
    pub fn after_branch(&self, solved: (BlockId, Option<Mnemonic>, State), edge: usize) -> State {
        let (block, branch, mut state) = solved;
        if let Some(branch @ (Mnemonic::BCC | Mnemonic::BCS)) = branch {
            state.carry = Some((branch == Mnemonic::BCS) == (edge == 0));
        }
        if let (Some(branch @ (Mnemonic::BEQ | Mnemonic::BNE)), Tested::Register(register)) = (branch, state.tested)
            && (branch == Mnemonic::BEQ) == (edge == 0)
            && state[register].ahead == 0
        {
            state[register].constant = Some(0);
        }
        state.keep_only(&self.live[self.code.blocks[block].successors[edge]][0]);
        state
    }

    /// The cheapest way from a state to the one that a join expects, with its cycles and bytes.
    pub fn conform(&'a self, state: State, join: BlockId, wanted: &State) -> (Vec<Step<'a>>, (f32, f32)) {
        let live = &self.live[join][0];
        let mut best: Option<(Vec<Step>, (f32, f32))> = None;
        Trial::new(self.around, live).each_way(
            state,
            live,
            |trial| trial.conform(wanted).map(|()| wanted.carry.into_iter().for_each(|carry| trial.set_carry(carry))),
            |trial, ()| {
                let price = (trial.cycles as f32, trial.bytes as f32);
                if best.as_ref().is_none_or(|best| price < best.1) {
                    best = Some((trial.steps.clone(), price));
                }
            },
        );
        best.expect("any state can be reached through memory")
    }

    /// `joins` has the state of each block that starts a tree.
    pub fn solve(&'a self, root: BlockId, joins: &[Option<State>]) -> Tree<'a> {
        let mut tree = Tree { blocks: Vec::new(), cost: 0.0 };
        let mut pending = vec![(root, joins[root].unwrap_or_default())];
        while let Some((first, state)) = pending.pop() {
            let trace: Vec<BlockId> =
                std::iter::successors(Some(first), |&block| self.likeliest(block, joins)).collect();
            let start = tree.blocks.len();
            self.follow(&trace, state, joins, &mut tree);
            for (position, solved) in tree.blocks[start..].iter().enumerate() {
                let successors = self.code.blocks[solved.block].successors.iter().enumerate();
                let sides =
                    successors.filter(|&(_, next)| joins[*next].is_none() && trace.get(position + 1) != Some(next));
                pending.extend(
                    sides.map(|(edge, &next)| {
                        (next, self.after_branch((solved.block, solved.branch, solved.state), edge))
                    }),
                );
            }
        }
        tree
    }

    fn likeliest(&self, id: BlockId, joins: &[Option<State>]) -> Option<BlockId> {
        let block = &self.code.blocks[id];
        let own = block.successors.iter().zip(&block.chances).filter(|(next, _)| joins[**next].is_none());
        own.max_by(|a, b| a.1.total_cmp(b.1)).map(|(&next, _)| next)
    }

    fn follow(&'a self, trace: &[BlockId], state: State, joins: &[Option<State>], tree: &mut Tree<'a>) {
        let mut links: Vec<Link> = Vec::new();
        let mut beam = vec![Path { state, cost: 0.0, rank: 0.0, link: None }];
        for (position, &block) in trace.iter().enumerate() {
            for inst in 0..self.code.blocks[block].insts.len() {
                beam = self.advance(&beam, (block, inst), trace.get(position + 1).copied(), joins, &mut links);
            }
        }
        tree.cost += beam[0].cost;
        let mut chosen: Vec<&Link> =
            std::iter::successors(beam[0].link, |&link| links[link].before).map(|link| &links[link]).collect();
        let mut state = state;
        for &block in trace {
            let mut solved = Solved { block, steps: Vec::new(), starts: Vec::new(), branch: None, state };
            for link in chosen.drain(chosen.len() - self.code.blocks[block].insts.len()..).rev() {
                solved.starts.push((solved.steps.len(), std::mem::replace(&mut state, link.state)));
                solved.steps.extend(&link.steps);
                (solved.branch, solved.state) = (link.branch, link.state);
            }
            tree.blocks.push(solved);
        }
    }

    /// Extends each path by one instruction in every way, and keeps the best, one for each state.
    fn advance(
        &'a self,
        beam: &[Path],
        (id, position): (BlockId, usize),
        onward: Option<BlockId>,
        joins: &[Option<State>],
        links: &mut Vec<Link<'a>>,
    ) -> Vec<Path> {
        let block = &self.code.blocks[id];
        let (inst, before, after) = (&block.insts[position], &self.live[id][position], &self.live[id][position + 1]);
        let leaves = position + 1 == block.insts.len() && inst.op != Op::Table;
        let successors = if leaves { block.successors.as_slice() } else { &[] };
        let build = |trial: &mut Trial<'a>| {
            // What an edge needs may be cheaper before the test than on the edge.
            if successors.len() == 2 {
                match trial.choose(&[None, Some(0), Some(1)]).map(|edge| joins[successors[edge]]) {
                    Some(Some(wanted)) => trial.conform(&wanted)?,
                    Some(None) => trial.flush_all(|cell| !after.contains(cell.into()))?,
                    None => {}
                }
            }
            trial.operation(inst, after)
        };
        let mut found: Vec<(Path, Link)> = Vec::new();
        let mut trial = Trial::new(self.around, before);
        for path in beam {
            trial.each_way(path.state, before, build, |trial, branch| {
                let mut cost = path.cost + self.price(block.frequency, (trial.cycles as f32, trial.bytes as f32));
                let (mut state, mut owed) = (trial.state, 0.0);
                state.keep_only(after);
                let left = state;
                for (edge, &next) in successors.iter().enumerate() {
                    let (arriving, frequency) =
                        (self.after_branch((id, branch, left), edge), block.frequency * block.chances[edge]);
                    match &joins[next] {
                        Some(wanted) => {
                            let (steps, price) = self.conform(arriving, next, wanted);
                            cost += self.price(frequency, price)
                                + if steps.is_empty() || branch.is_none() { 0.0 } else { self.price(frequency, JUMP) };
                        }
                        None if onward == Some(next) => state = arriving,
                        None => owed += self.outlook(&arriving, frequency),
                    }
                }
                if successors.is_empty() || onward.is_some() {
                    owed += self.outlook(&state, block.frequency);
                }
                let next = Path { state, cost, rank: cost + owed, link: None };
                let rival = found.iter().position(|(other, _)| other.state == state);
                if rival.is_none_or(|rival| next.rank < found[rival].0.rank) {
                    rival.into_iter().for_each(|rival| drop(found.swap_remove(rival)));
                    found.push((next, Link { before: path.link, steps: trial.steps.clone(), branch, state: left }));
                }
            });
        }
        assert!(!found.is_empty(), "there is no way to do {inst:?}");
        found.sort_by(|a, b| a.0.rank.total_cmp(&b.0.rank));
        found.truncate(BEAM_WIDTH);
        let record = |(path, link)| {
            links.push(link);
            Path { link: Some(links.len() - 1), ..path }
        };
        found.into_iter().map(record).collect()
    }

    /// A guess at what a state will cost: dirty cells may need storing, and cells at hand may save loads.
    fn outlook(&self, state: &State, frequency: f32) -> f32 {
        let held = state.registers.iter().filter(|held| held.cell.is_some()).count();
        self.price(frequency, STORE) * (0.8 * state.dirty_count() as f32 - 0.4 * held as f32)
    }
}
