//! Gives `for i in a..=b` the one test that `a..b` has. LLVM leaves it a second, and at times a flag for its end.

use super::progression::Shape;
use crate::ir::{BlockId, Condition, Definitions, Exit, Function, Inst, Op, Operand, evaluate_condition, mask};
use crate::passes::{Context, Snapshot};

/// So many rounds are tried one by one.
const MOST_ROUNDS: u128 = 1024;

pub fn drop_end_flags(function: &mut Function, _: &mut Context) {
    let snapshot = Snapshot::take(function);
    let has_select = |header: BlockId| function.blocks[header].insts.iter().any(|inst| inst.op == Op::Select);
    if snapshot.loops.all.iter().any(|it| has_select(it.header)) {
        let (ranges, homes) = (snapshot.ranges(), function.defining_blocks());
        Shape::all(&snapshot, &ranges, &homes).for_each(|shape| _ = drop_flag(&shape, function));
    }
}

/// The loop ends when its flag is set or its counter is past the end. The flag is set where the counter stays at the end,
/// so the counter may as well step on. Unless that can wrap, it then does alone.
fn drop_flag(shape: &Shape, function: &mut Function) -> Option<()> {
    let Snapshot { function: original, definitions, cfg, .. } = shape.snapshot;
    let header = &original.blocks[shape.header];
    let Exit::Branch { condition: Condition::NotEqual, args, edges } = &header.exit else { return None };
    let (Op::Select, &[flag, one, is_past]) = definitions.get(args[0])? else { return None };
    let (&Op::Compare(past), &[counter, limit]) = definitions.get(is_past)? else { return None };
    let brought = |param: Operand, from: BlockId| {
        Some(original.blocks[from].exit.edges()[0].args[header.params.iter().position(|&it| param == it.into())?])
    };
    let is_last = brought(flag, shape.latch)?;
    let (&Op::Compare(last), &[tested, end]) = definitions.get(is_last)? else { return None };
    (args[1].is_zero() && one.number() == Some(1) && tested == counter).then_some(())?;
    let step = step_unless(definitions, brought(counter, shape.latch)?, counter, is_last)?;
    let greatest = mask(counter.bits() - u8::from(past.is_signed()));
    let ends_anyway = match (last, past) {
        (Condition::Equal, _) => end.plus(step).and_then(|next| evaluate_condition(past, &[next, limit])) == Some(true),
        (Condition::AboveOrEqual, Condition::Above) | (Condition::GreaterOrEqual, Condition::Greater) => {
            step == 1 && end == limit && !shape.is_inside(end) && shape.ranges.at(end, shape.header).most < greatest
        }
        _ => false,
    };
    // Only the test may see the counter's last value.
    let elsewhere = cfg.order.iter().filter(|&&block| !cfg.dominates(edges[1].to, block));
    let readers =
        |operand| elsewhere.clone().flat_map(|&it| original.blocks[it].operands()).filter(move |&&it| it == operand);
    let is_private = readers(counter).count() == 1 && readers(is_past).count() == 1;
    (is_private && cfg.dominates(edges[1].to, shape.latch)).then_some(())?;
    let stepped = function.build(shape.latch).add_int(counter, step);
    shape.set_argument(function, shape.latch, counter.value()?, stepped);
    function.bounds.remove(&counter.value()?);
    let result =
        args[0].value().filter(|_| ends_anyway && brought(flag, shape.preheader).is_some_and(Operand::is_zero))?;
    *function.blocks[shape.header].insts.iter_mut().find(|inst| inst.results == [result])? =
        Inst::copy(result, is_past);
    Some(())
}

/// What `next` adds to `counter` if the comparison `is_last` fails.
fn step_unless(definitions: &Definitions, next: Operand, counter: Operand, is_last: Operand) -> Option<i128> {
    let added = |sum| match definitions.get(sum)? {
        (Op::Add, &[before, step]) => Some(step).filter(|_| before == counter),
        _ => None,
    };
    if let (Op::Select, &[test, _, stepped]) = definitions.get(next)? {
        return added(stepped)?.signed_number().filter(|_| test == is_last);
    }
    let step = added(next)?;
    let test = if let Some((Op::ZeroExtend, &[test])) = definitions.get(step) { test } else { step };
    let ((Op::Compare(goes_on), these), (Op::Compare(last), those)) =
        (definitions.get(test)?, definitions.get(is_last)?)
    else {
        return None;
    };
    (goes_on.inverse() == *last && these == those).then_some(1)
}

/// Drops a test of a counter that comes out the same in each round of a short loop. Ranges know no signed numbers.
pub fn decide_by_rounds(function: &mut Function, _: &mut Context) {
    let snapshot = Snapshot::take(function);
    let is_signed = |block: BlockId| {
        matches!(&snapshot.function.blocks[block].exit, Exit::Branch { condition, args, .. }
            if condition.is_signed() && args[1].number().is_some())
    };
    if !snapshot.loops.all.iter().flat_map(|it| &it.blocks).any(|&block| is_signed(block)) {
        return;
    }
    let (ranges, homes) = (snapshot.ranges(), function.defining_blocks());
    for shape in Shape::all(&snapshot, &ranges, &homes) {
        shape.own_blocks().filter(|&block| is_signed(block)).for_each(|block| _ = decide(&shape, function, block));
    }
}

fn decide(shape: &Shape, function: &mut Function, block: BlockId) -> Option<()> {
    let Exit::Branch { condition, args, edges } = &shape.snapshot.function.blocks[block].exit else { return None };
    let tested = shape.progression(function, args[0])?;
    let (first, step, end) = (tested.start.as_constant()?, tested.fixed_step()?, shape.countdown(function)?);
    let last = end.last_round.as_constant()?.number().filter(|&last| last < MOST_ROUNDS)?;
    let rounds = last + u128::from(!shape.snapshot.cfg.dominates(end.block, block) || end.block == block);
    let outcome =
        |round: u128| evaluate_condition(*condition, &[first.plus(step.wrapping_mul(round as i128))?, args[1]]);
    let always = outcome(0).filter(|&always| (1..rounds).all(|round| outcome(round) == Some(always)))?;
    function.blocks[block].exit = Exit::Jump(edges[usize::from(!always)].clone());
    Some(())
}
