//! Gives a loop the cheapest test for its end: `dbra` on the 68000, and an index or a byte that counts down on the 6502.

use super::progression::{Countdown, Shape};
use crate::Target;
use crate::ir::{Address, Block, BlockId, Condition, Edge, Exit, Function, Module, Operand, Value};
use crate::passes::{Context, Snapshot};

pub fn replace_counters(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let (ranges, homes, uses) = (snapshot.ranges(), function.defining_blocks(), function.use_counts());
    for shape in Shape::all(&snapshot, &ranges, &homes) {
        let Some(countdown) = shape.countdown(function) else {
            shape
                .own_blocks()
                .filter(|&block| only_counts(&shape, block, &uses))
                .find_map(|block| test_pointer(function, context.module, &shape, block));
            continue;
        };
        shape.keep_bounds(function);
        let (idle, bits) = (only_counts(&shape, countdown.block, &uses), countdown.last_round.bits);
        let fits = |width: u8| bits <= width || countdown.bounded && countdown.most >> width == 0;
        let innermost = snapshot.loops.is_innermost(shape.index);
        let last_round = countdown.last_round.build(&mut function.build(shape.preheader));
        match context.target {
            Target::St if (idle || innermost && is_last(&shape, &countdown) && !function.compact) && fits(32) => {
                let first = function.build(shape.preheader).resize(last_round, if fits(16) { 16 } else { 32 });
                count(function, &shape, &countdown, first, -1);
            }
            Target::C64 if idle && let Some((index, end)) = index_at_end(function, &shape, &countdown) => {
                leave_at(function, &countdown, index, end);
            }
            Target::C64 if idle && fits(8) => {
                let mut b = function.build(shape.preheader);
                let last_round = b.resize(last_round, 8);
                let first = b.add_int(last_round, 1);
                count(function, &shape, &countdown, first, 0);
            }
            Target::C64 if idle && fits(16) && (innermost || bits > 16 || !function.compact) => {
                count_in_bytes(function, &shape, &countdown, last_round)
            }
            _ => {}
        }
    }
}

/// Whether nothing but steps of counters comes after the test.
fn is_last(shape: &Shape, countdown: &Countdown) -> bool {
    shape.snapshot.cfg.predecessors[shape.latch] == [countdown.block]
}

/// Whether the tested counter has no other use, so that a new one costs no register.
fn only_counts(shape: &Shape, block: BlockId, uses: &[u32]) -> bool {
    let original = &shape.snapshot.function;
    let tested = original.blocks[block].exit.args().iter().find(|&&arg| shape.is_inside(arg));
    let mut moving = tested.map_or(Vec::new(), |&tested| shape.sum(tested).terms);
    moving.retain(|&(term, _)| shape.is_inside(term));
    let &[(Operand::Value(counter), _)] = moving.as_slice() else { return false };
    let Some(position) = original.blocks[shape.header].params.iter().position(|&param| param == counter) else {
        return false;
    };
    let next = original.blocks[shape.latch].exit.edges()[0].args[position];
    // The step, the way round and the test.
    next.value().is_some_and(|next| uses[counter.index()] + uses[next.index()] == 3)
}

/// Turns a test of an index into one of the pointer that runs beside it through a static or a frame.
fn test_pointer(function: &mut Function, module: &Module, shape: &Shape, block: BlockId) -> Option<()> {
    /// Every ordinary static and frame is at least this far from the end of the address space.
    const HEADROOM: u128 = 0x3000;
    let Exit::Branch { condition, args, edges } = function.blocks[block].exit.clone() else { return None };
    let (index, limit) = (args[0], args[1]);
    let headroom = if index.bits() == 32 { 1 << 30 } else { HEADROOM };
    if condition.is_signed()
        || shape.is_inside(limit)
        || args.iter().any(|&arg| shape.ranges.at(arg, block).most >= headroom)
    {
        return None;
    }
    let is_ordinary = |address: &Address| address.offset == 0 && module.is_ordinary(address.base);
    let counted = shape.progression(function, index)?;
    let nexts = shape.snapshot.function.blocks[shape.latch].exit.edges()[0].args.iter();
    let params = shape.snapshot.function.blocks[shape.header].params.iter().zip(nexts);
    let (pointer, step, base) =
        params.filter(|(param, _)| param.bits == index.bits()).find_map(|(&pointer, &next)| {
            let stepped = shape.progression(function, next).filter(|stepped| stepped.step == counted.step)?;
            let mut base = shape.opened(&stepped.start);
            base.add_multiple(&shape.opened(&counted.start), -1);
            Some((
                pointer,
                stepped.step,
                base.as_constant().filter(|base| matches!(base, Operand::Address(address) if is_ordinary(address)))?,
            ))
        })?;
    let mut b = function.build(shape.preheader);
    let (step, end) = (step.build(&mut b), b.add(limit, base));
    let next = function.build(block).add(pointer.into(), step);
    function.blocks[block].exit = Exit::Branch { condition, args: vec![next, end], edges };
    Some(())
}

fn leave_at(function: &mut Function, countdown: &Countdown, counter: Operand, end: Operand) {
    if let Exit::Branch { condition, args, .. } = &mut function.blocks[countdown.block].exit {
        *condition = if countdown.exit == 0 { Condition::Equal } else { Condition::NotEqual };
        *args = vec![counter, end];
    }
}

/// Adds a counter that steps down from `first`, and leaves the loop when it gets to `end`.
fn count(function: &mut Function, shape: &Shape, countdown: &Countdown, first: Operand, end: i128) {
    let counter = shape.add_param(function, first);
    let next = function.build(countdown.block).add_int(counter.into(), -1);
    shape.set_argument(function, shape.latch, counter, next);
    leave_at(function, countdown, next, next.like(end));
}

/// Counts with a low byte, and looks at the high byte only when that runs out.
fn count_in_bytes(function: &mut Function, shape: &Shape, countdown: &Countdown, last_round: Operand) {
    let mut b = function.build(shape.preheader);
    let last_round = b.resize(last_round, 16);
    let [low, high] = [b.resize(last_round, 8), b.high_half(last_round)].map(|half| b.add_int(half, 1));
    count(function, shape, countdown, low, 0);
    let pages = shape.add_param(function, high);
    let edges = function.blocks[countdown.block].exit.edges().to_vec();
    let (leave, stay) = (edges[countdown.exit].clone(), edges[1 - countdown.exit].clone());
    let left = function.values.fresh(8);
    let join = function.add_block(Block { params: vec![left], exit: Exit::Jump(stay), ..Block::default() });
    let turn = function.add_block(Block::default());
    let next = function.build(turn).add_int(pages.into(), -1);
    let edges = [Edge { to: join, args: vec![next] }, leave];
    function.blocks[turn].exit = Exit::Branch { condition: Condition::NotEqual, args: vec![next, next.like(0)], edges };
    let edges = function.blocks[countdown.block].exit.edges_mut();
    edges[countdown.exit] = Edge::to(turn);
    edges[1 - countdown.exit] = Edge { to: join, args: vec![pages.into()] };
    shape.set_argument(function, shape.latch, pages, left.into());
}

/// The next value of an index byte that the loop has anyway, and what it is in the last round and in no earlier one.
fn index_at_end(function: &mut Function, shape: &Shape, countdown: &Countdown) -> Option<(Operand, Operand)> {
    let params: Vec<Value> = shape.snapshot.function.blocks[shape.header].params.clone();
    let tested = shape.snapshot.function.blocks[countdown.block].exit.args();
    let is_tested = |param: Value| tested.iter().any(|&arg| shape.sum(arg).terms == [(param.into(), 1)]);
    params.into_iter().filter(|&param| param.bits == 8 && !is_tested(param)).find_map(|param| {
        let mut progression = shape.progression(function, param.into())?;
        let step = progression.fixed_step().filter(|&step| step != 0)?;
        if !countdown.bounded || countdown.most.checked_mul(step.unsigned_abs())? > 255 {
            return None;
        }
        let mut b = function.build(shape.preheader);
        let last_round = countdown.last_round.build(&mut b);
        progression.start.add_term(b.resize(last_round, 8), step);
        progression.start.add_term(Operand::signed(8, step), 1);
        let end = progression.start.build(&mut b);
        Some((function.build(countdown.block).add_int(param.into(), step), end))
    })
}
