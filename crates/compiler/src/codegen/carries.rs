//! Takes a bit from the carry, where a shift or an addition has just put it, instead of working it out again.

use super::{Arg, Carry, Code, Inst, Op, Variable};
use crate::ir::{Condition, Shift};

impl Code {
    /// A shift whose only purpose is to put an end bit of `source` in the carry.
    pub(super) fn probe(&mut self, direction: Shift, bits: u8, source: Arg) -> Inst {
        let unused = self.add_variable(Variable { bits, ..Variable::default() });
        Inst::new(Op::ShiftOnce(direction, Carry { takes: false, gives: true }), bits, vec![source], vec![unused])
    }
}

/// `borrow` is the carry that a subtraction leaves when it borrows.
pub fn use_carries(code: &mut Code, borrow: bool) {
    let uses = code.use_counts();
    let used = |arg: &Arg, times: u32| {
        arg.variable().is_some_and(|variable| uses.get(variable).copied().unwrap_or(0) == times)
    };
    for id in 0..code.blocks.len() {
        let mut insts = std::mem::take(&mut code.blocks[id].insts);
        for position in 0..insts.len() {
            shift_in(code, &mut insts, position, &used);
        }
        for position in (0..insts.len()).rev() {
            if let Op::ShiftOnce(direction, Carry { takes: false, gives: true }) = insts[position].op
                && used(&insts[position].targets[0], 0)
                && let Some(last) =
                    shift_out(&insts, position, direction, insts[position].bits, &insts[position].sources[0])
                && gather(&mut insts, last, position)
            {
                insts.remove(position);
            }
        }
        branch_on_carry(&mut insts, borrow);
        code.blocks[id].insts = insts;
    }
    code.remove_dead();
}

fn maker(insts: &[Inst], arg: &Arg) -> Option<usize> {
    insts.iter().rposition(|inst| inst.targets.contains(arg))
}

/// The instructions of the chain that has a link at `position`.
fn chain(insts: &[Inst], position: usize) -> std::ops::Range<usize> {
    let first = (0..=position).rev().find(|&at| !insts[at].carry().takes).unwrap_or(0);
    first..(position..insts.len()).find(|&at| !insts[at].carry().gives).map_or(insts.len(), |last| last + 1)
}

/// Moves a chain down to just before `to`, if nothing on the way needs it, and lets it give its carry on.
fn gather(insts: &mut [Inst], link: usize, to: usize) -> bool {
    if !move_down(insts, link, to) {
        return false;
    }
    if let Op::Add(carry) | Op::Sub(carry) | Op::ShiftOnce(_, carry) = &mut insts[to - 1].op {
        carry.gives = true;
    }
    true
}

fn move_down(insts: &mut [Inst], link: usize, to: usize) -> bool {
    let links = chain(insts, link);
    let made: Vec<_> = insts[links.clone()].iter().flat_map(Inst::definitions).collect();
    let passed = insts.get(links.end..to);
    // Nothing may come between the two halves of a call.
    let free = passed.is_some_and(|passed| {
        passed.iter().all(|inst| inst.call().is_none() && !inst.uses().any(|reg| made.contains(&reg)))
    });
    if free {
        insts[links.start..to].rotate_left(links.len());
    }
    free
}

/// The last link of a chain before `before` that shifts an end bit of `source` out.
fn shift_out(insts: &[Inst], before: usize, direction: Shift, bits: u8, source: &Arg) -> Option<usize> {
    insts[..before].iter().rposition(|inst| {
        matches!(inst.op, Op::ShiftOnce(shift, Carry { gives: false, .. }) if (shift == Shift::Left) == (direction == Shift::Left))
            && inst.sources[0] == *source
            && (inst.bits == bits || direction != Shift::Left)
})
}

/// `a << 1 | b >> 7`, and its mirror image, become a probe of `b` and a shift of `a` through the carry.
fn shift_in(code: &mut Code, insts: &mut [Inst], position: usize, used: &impl Fn(&Arg, u32) -> bool) -> Option<()> {
    let joined = insts[position].clone();
    let operands = joined.sources.iter().filter(|source| joined.op == Op::Or && used(source, 1));
    let mut makers = operands.filter_map(|source| maker(&insts[..position], source));
    let pair = [makers.next()?, makers.next()?];
    let (link, far, direction) = [(pair[0], pair[1]), (pair[1], pair[0])].into_iter().find_map(|(link, far)| {
        let (Op::ShiftOnce(direction, Carry { takes: false, .. }), Op::Shift(back)) = (&insts[link].op, &insts[far].op)
        else {
            return None;
        };
        let opposite = matches!((direction, back), (Shift::Left, Shift::Right) | (Shift::Right, Shift::Left));
        let whole_way = insts[far].sources[1].number() == Some(u128::from(joined.bits) - 1);
        (opposite && whole_way && [link, far].iter().all(|&at| insts[at].bits == joined.bits))
            .then_some((link, far, *direction))
    })?;
    let (length, probe) = (chain(insts, link).len(), code.probe(direction, joined.bits, insts[far].sources[0].clone()));
    move_down(insts, link, position).then_some(())?;
    let first = &mut insts[position - length];
    first.op = Op::ShiftOnce(direction, Carry { takes: true, gives: length > 1 });
    first.targets = joined.targets;
    insts[position] = probe;
    insts[position - length..=position].rotate_right(1);
    Some(())
}

/// A link of an earlier chain that subtracts just what the comparison at `end` does.
fn same_subtraction(insts: &[Inst], end: usize) -> Option<usize> {
    let comparison = chain(insts, end);
    let agree = |(test, link): (&Inst, &Inst)| {
        matches!(link.op, Op::Sub(_)) && (link.bits, &link.sources) == (test.bits, &test.sources)
    };
    (0..comparison.start).rev().find(|&at| {
        let links = chain(insts, at);
        links.len() == comparison.len() && insts[comparison.clone()].iter().zip(&insts[links]).all(agree)
    })
}

fn branch_on_carry(insts: &mut Vec<Inst>, borrow: bool) -> Option<()> {
    let mut end = insts.len() - 1;
    let branch = insts[end].clone();
    let (bits, against_zero) = (branch.bits, branch.sources.get(1).and_then(Arg::number) == Some(0));
    let (link, set) = match branch.op {
        Op::BranchOnBit { bit: 0, set } => (shift_out(insts, end, Shift::Right, bits, &branch.sources[0])?, set),
        Op::Branch { condition: condition @ (Condition::Less | Condition::GreaterOrEqual), borrows: false }
            if against_zero =>
        {
            (shift_out(insts, end, Shift::Left, bits, &branch.sources[0])?, condition == Condition::Less)
        }
        Op::Branch { condition: condition @ (Condition::Below | Condition::AboveOrEqual), .. }
            if let Some(link) = same_subtraction(insts, end) =>
        {
            end = chain(insts, end).start;
            (link, (condition == Condition::Below) == borrow)
        }
        // A sum is below one of its terms exactly when it has carried.
        Op::Branch { condition: condition @ (Condition::Below | Condition::AboveOrEqual), .. } => {
            let (comparison, link) = (chain(insts, end), maker(insts, &branch.sources[0])?);
            let (tests, sums) = (&insts[comparison.clone()], &insts[chain(insts, link)]);
            let is_sum_and_term = |side: usize| {
                tests.iter().zip(sums).all(|(test, sum)| {
                    matches!(sum.op, Op::Add(_))
                        && sum.bits == bits
                        && (&sum.targets[0], &sum.sources[side]) == (&test.sources[0], &test.sources[1])
                })
            };
            end = comparison.start;
            (
                Some(link).filter(|_| tests.len() == sums.len() && (is_sum_and_term(0) || is_sum_and_term(1)))?,
                condition == Condition::Below,
            )
        }
        _ => return None,
    };
    gather(insts, link, end).then_some(())?;
    insts.truncate(end);
    insts.push(Inst::new(Op::BranchOnCarry { set }, bits, Vec::new(), Vec::new()));
    Some(())
}
