//! Does a loop's bounds checks before it starts, where the round in which each would fail can be worked out.
//!
//! A loop that is going to panic then does so at once, with the same message. Nothing can tell, since the loop only
//! changes plain memory and the standard handler ends the program.

use super::progression::{Countdown, Progression, Shape};
use crate::analysis::Linear;
use crate::ir::{Block, BlockId, Builder, Condition, Edge, Exit, Function, Inst, Op, Operand};
use crate::passes::panics::is_standard_panic;
use crate::passes::{Context, Snapshot};

/// Fewer rounds than this do not pay for working out when each check fails.
const LEAST_ROUNDS: u128 = 4;

/// A way out of the loop that ends in a panic.
struct Check {
    block: BlockId,
    /// Which of the block's edges stays in the loop.
    stay: usize,
    /// The counter and the limit that it must stay short of, and whether it is also wrong to start beyond that.
    counter: Progression,
    limit: Operand,
    is_ordered: bool,
    call: Inst,
    args: Vec<Progression>,
}

pub fn hoist_checks(function: &mut Function, context: &mut Context) {
    if function.compact || !function.insts().any(|inst| is_standard_panic(context.module, inst)) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, homes, hot) = (snapshot.ranges(), function.defining_blocks(), snapshot.hot_blocks());
    for shape in
        Shape::all(&snapshot, &ranges, &homes).filter(|it| hot[it.header] && snapshot.loops.is_innermost(it.index))
    {
        let is_quiet =
            |inst: &Inst| matches!(inst.op, Op::Load(it) | Op::Store(it) if !it.volatile) || inst.op.is_pure();
        if !shape.own_blocks().all(|block| snapshot.function.blocks[block].insts.iter().all(is_quiet)) {
            continue;
        }
        let leaves = |block: &BlockId| {
            snapshot.cfg.successors[*block].iter().any(|&to| !snapshot.loops.contains(shape.index, to))
        };
        let (mut checks, mut ends) = (Vec::new(), Vec::new());
        for block in shape.own_blocks().filter(leaves) {
            match check(&shape, function, block, context) {
                Some(check) => checks.push((check, ends.is_empty())),
                None => ends.push(block),
            }
        }
        let is_only_end = |&&block: &&BlockId| ends.len() == 1 && shape.runs_every_round(block);
        let Some(end) = ends.iter().find(is_only_end).and_then(|&block| shape.countdown_in(function, block)) else {
            continue;
        };
        let fits = |(check, is_before_end): &(Check, bool)| *is_before_end && end.last_round.bits <= check.limit.bits();
        if !checks.is_empty() && checks.iter().all(fits) && end.most >= LEAST_ROUNDS {
            hoist(&shape, function, &end, checks.into_iter().map(|(check, _)| check).collect());
        }
    }
}

fn check(shape: &Shape, function: &mut Function, block: BlockId, context: &Context) -> Option<Check> {
    let original = &shape.snapshot.function;
    let Exit::Branch { condition, args, edges } = &original.blocks[block].exit else { return None };
    let stay = edges.iter().position(|edge| shape.snapshot.loops.contains(shape.index, edge.to))?;
    let (mut panic, mut given) = (&original.blocks[edges[1 - stay].to], &[][..]);
    if let (Exit::Jump(edge), []) = (&panic.exit, panic.insts.as_slice()) {
        (panic, given) = (&original.blocks[edge.to], &edge.args);
    }
    let call =
        panic.insts.last().filter(|call| is_standard_panic(context.module, call) && shape.runs_every_round(block))?;
    let fails_if = if stay == 0 { condition.inverse() } else { *condition };
    let (counter, limit, fails_if) =
        if shape.is_inside(args[1]) { (args[1], args[0], fails_if.swapped()) } else { (args[0], args[1], fails_if) };
    let counter =
        shape.progression(function, counter).filter(|it| it.fixed_step() == Some(1) && !shape.is_inside(limit))?;
    let is_ordered = [Condition::Equal, Condition::AboveOrEqual].iter().position(|&known| known == fails_if)? == 1;
    let mut argument = |arg: &Operand| {
        let arg = panic.params.iter().position(|&param| *arg == param.into()).map_or(*arg, |at| given[at]);
        let is_made_later = panic.definitions().any(|value| arg == value.into());
        shape.progression(function, arg).filter(|it| !is_made_later && it.fixed_step().is_some())
    };
    let args = call.args.iter().map(&mut argument).collect::<Option<_>>()?;
    let is_plain = panic.insts.len() == 1 && limit.bits() == context.target.pointer_bits();
    is_plain.then(|| Check { block, stay, counter, limit, is_ordered, call: call.clone(), args })
}

impl Check {
    fn failing_round(&self, b: &mut Builder) -> Operand {
        let start = self.counter.start.build(b);
        let distance = b.sub(self.limit, start);
        if self.is_ordered {
            b.choose(Condition::Below, [self.limit, start], start.like(0), distance)
        } else {
            distance
        }
    }
}

/// The tests come before a new preheader. Where one fails, the panic is that of the earliest round.
fn hoist(shape: &Shape, function: &mut Function, end: &Countdown, checks: Vec<Check>) {
    let mut b = function.build(shape.preheader);
    let last = end.last_round.build(&mut b);
    let last = b.resize(last, checks[0].limit.bits());
    let rounds: Vec<Operand> = checks.iter().map(|check| check.failing_round(&mut b)).collect();
    let (enter, doomed) = (function.blocks[shape.preheader].take_exit(), function.add_block(Block::default()));
    let mut block = shape.preheader;
    for &round in &rounds {
        let edges = [Edge::to(function.add_block(Block::default())), Edge::to(doomed)];
        let next = edges[0].to;
        function.blocks[block].exit = Exit::Branch { condition: Condition::Below, args: vec![last, round], edges };
        block = next;
    }
    function.blocks[block] = enter;

    let mut b = function.build(doomed);
    let first = rounds[1..].iter().fold(rounds[0], |first, &it| b.choose(Condition::Below, [it, first], it, first));
    block = doomed;
    for (check, round) in checks.into_iter().zip(rounds) {
        let [panic, next] = [(); 2].map(|()| function.add_block(Block::default()));
        let edges = [Edge::to(panic), Edge::to(next)];
        function.blocks[block].exit = Exit::Branch { condition: Condition::Equal, args: vec![round, first], edges };
        let mut b = function.build(panic).at(check.call.place);
        let in_round = |Progression { mut start, step }: Progression| {
            start.add_term(b.resize(round, start.bits), step.constant);
            Linear::build(&start, &mut b)
        };
        let args = check.args.into_iter().map(in_round).collect();
        function.blocks[panic].insts.push(Inst { args, ..check.call });
        let exit = &mut function.blocks[check.block].exit;
        (*exit, block) = (Exit::Jump(exit.edges()[check.stay].clone()), next);
    }
}
