//! How many rounds a loop runs. Rounds are numbered from 0.

use super::Evolution;
use crate::analysis::Linear;
use crate::ir::{BlockId, Condition, Exit, Function, Operand, Range, Value, mask};

/// A branch that leaves the loop when a counter gets to its limit.
pub struct End {
    pub counter: Operand,
    /// What the counter can be there.
    pub stays: Range,
    /// It leaves in this round at the latest.
    pub most: u128,
    count: Option<TripCount>,
}

/// The very round in which such a branch leaves, unless another exit ends the loop before.
#[derive(Clone)]
pub struct TripCount {
    pub block: BlockId,
    /// Which of the branch's edges leaves.
    pub exit: usize,
    /// The last round is the bits of this sum that `kept` has.
    sum: Linear,
    kept: u128,
    /// The most that the last round can be.
    pub most: u128,
    /// The last round that can get to the branch. It is less than `most` if another exit sees to that.
    pub reached: u128,
}

impl TripCount {
    pub fn bits(&self) -> u8 {
        self.sum.bits
    }

    pub fn fixed_last_round(&self) -> Option<u128> {
        Some(self.sum.as_constant()?.number()? & self.kept)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.sum, self.kept) == (&other.sum, other.kept)
    }

    /// Works the number of the last round out before the loop.
    pub fn last_round(&self, evolution: &Evolution, function: &mut Function) -> Operand {
        let sum = evolution.build(function, &self.sum);
        if self.kept == mask(sum.bits()) { sum } else { function.build(evolution.preheader).and_int(sum, self.kept) }
    }
}

/// The order in which a counter goes through the numbers of its width. In it, it always goes up from 0.
#[derive(Clone, Copy)]
struct Order {
    bits: u8,
    signed: bool,
    falls: bool,
}

impl Order {
    fn ends(self, range: Range) -> (u128, u128) {
        let (all, bias) = (mask(self.bits), |end: i128| end.abs_diff(Range::full(self.bits).lowest));
        let (low, high) =
            if self.signed { (bias(range.lowest), bias(range.highest)) } else { (range.least, range.most) };
        if self.falls { (all - high, all - low) } else { (low, high) }
    }

    fn range(self, low: u128, high: u128) -> Range {
        let start = if self.falls { mask(self.bits) - high } else { low };
        Range::arc(self.bits, start ^ u128::from(self.signed) << (self.bits - 1), high.checked_sub(low))
    }

    fn before(self, or_at: bool) -> Condition {
        use Condition::*;
        let rising = [[Below, BelowOrEqual], [Less, LessOrEqual]][usize::from(self.signed)][usize::from(or_at)];
        if self.falls { rising.swapped() } else { rising }
    }
}

impl Evolution<'_> {
    /// The count of the last exit that has one and runs in every round.
    pub fn trip_count(&self) -> Option<TripCount> {
        Vec::from_iter(self.own_blocks()).into_iter().rev().find_map(|block| self.end_at(block)?.count)
    }

    /// The count of a branch, as if every round got to it.
    pub fn trip_count_at(&self, block: BlockId) -> Option<TripCount> {
        self.test_at(block)?.count
    }

    /// The end that a test sets which every round makes, be it in this block or in another.
    pub fn any_end_at(&self, block: BlockId) -> Option<End> {
        let Exit::Branch { condition, args, edges } = &self.snapshot.function.blocks[block].exit else { return None };
        let stays_if = if self.contains(edges[0].to) { *condition } else { condition.inverse() };
        let is_made = || self.values.has_tested(stays_if, args[0], args[1], self.latch);
        if self.runs_every_round(block) || is_made() { self.test_at(block) } else { None }
    }

    fn end_at(&self, block: BlockId) -> Option<End> {
        if self.runs_every_round(block) { self.test_at(block) } else { None }
    }

    /// Whether a rising counter is promised not to wrap, and nothing but its test can end the loop before it would.
    fn must_meet(&self, counter: Operand, test: BlockId) -> bool {
        let rises = |(param, _, next): (Value, _, Operand)| {
            let step = self.snapshot.definitions.inst(next).filter(|_| [param.into(), next].contains(&counter));
            step.is_some_and(|it| it.rise().is_some() && it.args[0] == param.into())
        };
        self.params().any(rises) && self.runs_every_round(test) && self.is_innermost() && self.has_one_way_out()
    }

    fn test_at(&self, block: BlockId) -> Option<End> {
        let Exit::Branch { condition, args, edges } = &self.snapshot.function.blocks[block].exit else { return None };
        let (exit, &[a, b]) = (edges.iter().position(|edge| !self.contains(edge.to))?, args.as_slice()) else {
            return None;
        };
        let leaves_if = if exit == 0 { *condition } else { condition.inverse() };
        let (counter, limit, leaves_if) =
            if self.is_inside(a) { (a, b, leaves_if) } else { (b, a, leaves_if.swapped()) };
        let recurrence = self.recurrence(counter).filter(|_| !self.is_inside(limit))?;
        let step = recurrence.fixed_step().filter(|&step| step != 0 && step != i128::MIN)?;
        let mut distance = self.opened(&limit.into());
        distance.add_multiple(&self.opened(&recurrence.start), -1);
        let race = Race { evolution: self, start: recurrence.start, step, limit, distance };
        let (stays, mut most, last) = if leaves_if == Condition::Equal {
            race.to_meet(self.must_meet(counter, block))?
        } else {
            race.to_pass(leaves_if)?
        };

        // A counter that cannot jump the gap around its range has stopped, one way or another, within that range.
        let (stride, (_, span)) = (step.unsigned_abs(), self.values.at(counter, block).as_arc());
        let is_confined =
            self.runs_every_round(block) && span.checked_add(stride).is_some_and(|it| it <= mask(a.bits()));
        let reached = if is_confined { most.min(span / stride) } else { most };
        if reached < most && self.has_one_way_out() {
            most = reached;
        }
        let count = last.map(|(sum, kept)| TripCount { block, exit, sum, kept, most, reached });
        Some(End { counter, stays, most, count })
    }
}

/// A counter on the way to its limit.
struct Race<'a> {
    evolution: &'a Evolution<'a>,
    start: Linear,
    step: i128,
    limit: Operand,
    /// From the start to the limit. It may wrap.
    distance: Linear,
}

/// What the counter can be, the most that the last round can be, and that round as a sum and a mask if it is known.
type Finish = (Range, u128, Option<(Linear, u128)>);

impl Race<'_> {
    fn order(&self, signed: bool) -> Order {
        Order { bits: self.start.bits, signed, falls: self.step < 0 }
    }

    fn ends(&self, order: Order) -> [(u128, u128); 2] {
        let Evolution { values, preheader, .. } = *self.evolution;
        [values.of_sum(&self.start, preheader), values.at(self.limit, preheader)].map(|range| order.ends(range))
    }

    /// Whether the counter starts at most `past` beyond its limit.
    fn starts_within(&self, order: Order, past: u128) -> bool {
        let [(_, latest), (nearest, _)] = self.ends(order);
        let Evolution { values, preheader, .. } = *self.evolution;
        latest <= nearest.saturating_add(past)
            || matches!((self.start.constant.checked_mul(self.step.signum()), &*self.start.terms), (Some(ahead @ (0 | 1)), &[(first, 1)])
                if values.decide(order.before(ahead as u128 <= past), first, self.limit, preheader) == Some(true))
    }

    /// The loop ends when the counter is at the limit, however often it has to wrap for that.
    fn to_meet(&self, must_meet: bool) -> Option<Finish> {
        let (bits, stride, rounds) = (self.start.bits, self.step.unsigned_abs(), self.in_rounds());
        // Each factor of two in the step costs the quotient a bit.
        let mut kept = mask(bits - stride.trailing_zeros() as u8);
        let mut most = match &rounds {
            Some(rounds) => self.evolution.values.of_sum(rounds, self.evolution.preheader).most,
            None => must_meet.then_some(u128::MAX)?,
        };
        (most, kept) = if most <= kept { (most, mask(bits)) } else { (kept, kept) };
        let mut stays = Range::full(bits);
        for order in [false, true].map(|signed| self.order(signed)) {
            if must_meet && !order.signed
                || rounds.is_some() && stride.is_power_of_two() && self.starts_within(order, 0)
            {
                let [(earliest, _), (_, farthest)] = self.ends(order);
                most = most.min(farthest.saturating_sub(earliest) / stride);
                stays = stays.intersection(order.range(earliest, farthest));
            }
        }
        Some((stays, most, rounds.map(|rounds| (rounds, kept))))
    }

    /// The distance divided by the step, if that leaves nothing over.
    fn in_rounds(&self) -> Option<Linear> {
        let (bits, stride, mut rounds) = (self.start.bits, self.step.unsigned_abs(), self.distance.clone());
        if rounds.terms.is_empty() {
            let length = rounds.constant.wrapping_mul(self.step.signum()) as u128 & mask(bits);
            return length.is_multiple_of(stride).then(|| Operand::int(bits, length / stride).into());
        }
        for part in rounds.terms.iter_mut().map(|term| &mut term.1).chain([&mut rounds.constant]) {
            *part = part.checked_div(self.step).filter(|_| *part % self.step == 0)?;
        }
        Some(rounds)
    }

    /// The loop ends when the counter is on the far side of the limit, which it must not be able to jump over.
    fn to_pass(&self, leaves_if: Condition) -> Option<Finish> {
        let (order, stride) = (self.order(leaves_if.is_signed()), self.step.unsigned_abs());
        let past = [false, true].iter().position(|&or_at| order.before(or_at) == leaves_if.inverse())? as u128;
        let [(earliest, latest), (nearest, farthest)] = self.ends(order);
        let overshot = farthest.checked_add(past + stride - 1).filter(|&end| end <= mask(order.bits))?;
        let most = (farthest + past).saturating_sub(earliest).div_ceil(stride);
        let last = if earliest == latest && nearest == farthest {
            Some(Operand::int(order.bits, most).into())
        } else if stride == 1 && self.starts_within(order, past) {
            let mut rounds = Linear::from(Operand::int(order.bits, past));
            rounds.add_multiple(&self.distance, self.step);
            Some(rounds)
        } else {
            None
        };
        let known = last.iter().map(|last| self.evolution.values.of_sum(last, self.evolution.preheader).most);
        let most = known.fold(most, u128::min);
        Some((order.range(earliest, latest.max(overshot)), most, last.map(|last| (last, mask(order.bits)))))
    }
}
