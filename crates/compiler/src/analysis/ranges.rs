//! The least and greatest number that each value can be, as an unsigned number.
//!
//! Ranges grow from nothing until they hold, and a block parameter that keeps growing is given up on. A few more
//! rounds then shrink them again, by what branches have tested and by how far loop counters can count.

use super::facts::{Fact, Facts};
use super::{Cfg, Linear, Loops};
use crate::ir::{BlockId, Condition, Definitions, Edge, Function, Op, Operand, Shift, Value, mask};

const ROUNDS_BEFORE_WIDENING: usize = 3;
const SHRINKING_ROUNDS: usize = 3;
/// How many instructions deep a value is worked out again with what is known at the place of a question.
const REFINING_DEPTH: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: u128,
    pub most: u128,
}

impl Range {
    fn new(least: u128, most: u128) -> Self {
        Self { least, most }
    }

    pub fn full(bits: u8) -> Self {
        Self::new(0, mask(bits))
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// An empty intersection means that the code cannot run, and then any range is right.
    fn intersection(self, other: Self) -> Self {
        Some(Self::new(self.least.max(other.least), self.most.min(other.most)))
            .filter(|r| r.least <= r.most)
            .unwrap_or(self)
    }

    pub fn fits(self, bits: u8) -> bool {
        self.most <= mask(bits)
    }

    /// Moves the sign bit's halves past each other, which turns signed order into unsigned order.
    fn biased(self, bits: u8) -> Self {
        let sign = 1 << (bits - 1);
        if self.least & sign == self.most & sign {
            Self::new(self.least ^ sign, self.most ^ sign)
        } else {
            Self::full(bits)
        }
    }

    /// The part of this range in which `self condition other` can hold.
    fn given(self, condition: Condition, other: Self, bits: u8) -> Self {
        if condition.is_signed() {
            return self
                .intersection(self.biased(bits).given(condition.unsigned(), other.biased(bits), bits).biased(bits));
        }
        let single = other.least == other.most;
        self.intersection(match condition {
            Condition::Equal => other,
            Condition::Below => Self::new(0, other.most.saturating_sub(1)),
            Condition::BelowOrEqual => Self::new(0, other.most),
            Condition::Above => Self::new(other.least.saturating_add(1), u128::MAX),
            Condition::AboveOrEqual => Self::new(other.least, u128::MAX),
            _ if single && other.least == self.least => Self::new(self.least.saturating_add(1), u128::MAX),
            _ if single && other.most == self.most => Self::new(0, self.most.saturating_sub(1)),
            _ => self,
        })
    }

    /// Whether `self condition other` holds for all their numbers.
    fn always(self, condition: Condition, other: Self, bits: u8) -> bool {
        match condition {
            Condition::Equal => self == other && self.least == self.most,
            Condition::NotEqual => self.most < other.least || other.most < self.least,
            Condition::Below => self.most < other.least,
            Condition::BelowOrEqual => self.most <= other.least,
            Condition::Above | Condition::AboveOrEqual => other.always(condition.swapped(), self, bits),
            _ => self.biased(bits).always(condition.unsigned(), other.biased(bits), bits),
        }
    }

    /// The range that starts at `least` and is `span` longer, if it does not wrap.
    fn wrapping(least: u128, span: Option<u128>, bits: u8) -> Option<Self> {
        let least = least & mask(bits);
        Some(Self::new(least, least.checked_add(span?)?)).filter(|range| range.fits(bits))
    }
}

/// Needs split edges.
pub struct Ranges<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    definitions: &'a Definitions,
    ranges: Vec<Option<Range>>,
    facts: Facts<'a>,
}

impl<'a> Ranges<'a> {
    pub fn of(function: &'a Function, cfg: &'a Cfg, loops: &Loops, definitions: &'a Definitions) -> Self {
        let (ranges, facts) = (function.values.table(None), Facts::of(function, cfg));
        let mut this = Self { function, cfg, definitions, ranges, facts };
        let mut round = 0;
        while this.sweep(|value, old, new| match old.map(|old| (old, old.union(new))) {
            Some((old, grown)) if round >= ROUNDS_BEFORE_WIDENING => Range::new(
                if grown.least < old.least { 0 } else { old.least },
                if grown.most > old.most { mask(value.bits) } else { old.most },
            ),
            Some((_, grown)) => grown,
            None => new,
        }) {
            round += 1;
        }
        let homes = function.defining_blocks();
        for _ in 0..SHRINKING_ROUNDS {
            (0..loops.all.len()).for_each(|index| this.bound_counters(loops, index, &homes));
            this.sweep(|_, old, new| old.map_or(new, |old| old.intersection(new)));
        }
        this
    }

    /// The range of an operand wherever `block` runs.
    pub fn at(&self, operand: Operand, block: BlockId) -> Range {
        self.refined(operand, block, REFINING_DEPTH)
    }

    /// The outcome of a comparison in `block`, if it is always the same.
    pub fn decide(&self, condition: Condition, a: Operand, b: Operand, block: BlockId) -> Option<bool> {
        [true, false].into_iter().find(|&outcome| {
            let condition = if outcome { condition } else { condition.inverse() };
            self.at(a, block).always(condition, self.at(b, block), a.bits())
                || self.facts.prove(condition, a, b, block)
                || condition == Condition::BelowOrEqual && self.stays_within(a, b, block)
                || condition == Condition::AboveOrEqual && self.stays_within(b, a, block)
        })
    }

    /// Whether `next` is one more than something that is below `limit`.
    fn stays_within(&self, next: Operand, limit: Operand, block: BlockId) -> bool {
        matches!(self.definitions.get(next), Some((Op::Add, &[before, one]))
            if one.number() == Some(1) && self.facts.prove(Condition::Below, before, limit, block))
    }

    fn refined(&self, operand: Operand, block: BlockId, depth: u8) -> Range {
        let mut range = match operand {
            Operand::Int { number, .. } => return Range::new(number, number),
            Operand::Value(value) => {
                self.ranges.get(value.index()).copied().flatten().unwrap_or(Range::full(value.bits))
            }
            _ => return Range::full(operand.bits()),
        };
        if let Some((op, args)) = self.definitions.get(operand).filter(|_| depth > 0) {
            range = range.intersection(self.result(op, args, operand.bits(), block, depth - 1));
        }
        self.facts.at(operand, block).fold(range, |range, fact| {
            let other = if depth > 0 || fact.other.is_constant() {
                self.refined(fact.other, block, 0)
            } else {
                Range::full(operand.bits())
            };
            range.given(fact.condition, other, operand.bits())
        })
    }

    fn edges_into(&self, block: BlockId) -> impl Iterator<Item = (BlockId, &'a Edge)> {
        let function = self.function;
        self.cfg.predecessors[block].iter().flat_map(move |&from| {
            function.blocks[from].exit.edges().iter().filter(move |edge| edge.to == block).map(move |edge| (from, edge))
        })
    }

    /// Works every value out again, and lets `merge` decide between the old and the new range.
    fn sweep(&mut self, merge: impl Fn(Value, Option<Range>, Range) -> Range) -> bool {
        let mut changed = false;
        let mut update = |ranges: &mut [Option<Range>], value: Value, new: Range| {
            let merged = Some(merge(value, ranges[value.index()], new));
            changed |= std::mem::replace(&mut ranges[value.index()], merged) != merged;
        };
        for &id in &self.cfg.order {
            let block = &self.function.blocks[id];
            for (position, &param) in block.params.iter().enumerate() {
                let incoming = self.edges_into(id).filter_map(|(from, edge)| match edge.args[position] {
                    Operand::Value(value) if self.ranges[value.index()].is_none() => None,
                    arg => Some(self.at(arg, from)),
                });
                let range = incoming.reduce(Range::union).unwrap_or(Range::full(param.bits));
                update(&mut self.ranges, param, range);
            }
            for inst in &block.insts {
                for &result in &inst.results {
                    let range = match inst.results.len() {
                        1 => self.result(&inst.op, &inst.args, result.bits, id, 1),
                        _ => Range::full(result.bits),
                    };
                    update(&mut self.ranges, result, range);
                }
            }
        }
        changed
    }

    fn result(&self, op: &Op, args: &[Operand], bits: u8, block: BlockId, depth: u8) -> Range {
        if !op.is_pure() {
            return Range::full(bits);
        }
        let arg = |index: usize| self.refined(args[index], block, depth);
        let (a, b) = (arg(0), args.get(1).map_or(Range::full(bits), |_| arg(1)));
        let spans = (a.most - a.least).checked_add(b.most - b.least);
        let natural = a.fits(args[0].bits() - 1);
        let both_natural = natural && b.fits(bits - 1);
        let (shortest, longest) = (b.least.min(128) as u32, b.most.min(128) as u32);
        let range = match *op {
            Op::Copy | Op::ZeroExtend => Some(a),
            Op::SignExtend => natural.then_some(a),
            Op::Truncate => Range::wrapping(a.least, Some(a.most - a.least), bits),
            Op::Add => Range::wrapping(a.least.wrapping_add(b.least), spans, bits),
            Op::Sub if self.facts.prove(Condition::AboveOrEqual, args[0], args[1], block) => {
                Some(Range::new(a.least.saturating_sub(b.most), a.most.saturating_sub(b.least)))
            }
            Op::Sub => Range::wrapping(a.least.wrapping_sub(b.most), spans, bits),
            Op::Mul | Op::MulWide { signed: false } => {
                a.most.checked_mul(b.most).map(|most| Range::new(a.least * b.least, most))
            }
            Op::Div { signed } if !signed || both_natural => {
                Some(Range::new(a.least / b.most.max(1), a.most / b.least.max(1)))
            }
            Op::Rem { signed } if !signed || both_natural => Some(Range::new(0, a.most.min(b.most.saturating_sub(1)))),
            Op::And => Some(Range::new(0, a.most.min(b.most))),
            Op::Or | Op::Xor => {
                let least = if *op == Op::Or { a.least.max(b.least) } else { 0 };
                Some(Range::new(
                    least,
                    mask(128 - (a.most | b.most).leading_zeros() as u8).min(a.most.saturating_add(b.most)),
                ))
            }
            Op::Shift(Shift::Left) if longest < a.most.leading_zeros() => {
                Some(Range::new(a.least << shortest, a.most << longest))
            }
            Op::Shift(shift @ (Shift::Right | Shift::RightSigned)) if natural || shift == Shift::Right => {
                Some(Range::new(a.least.unbounded_shr(longest), a.most.unbounded_shr(shortest)))
            }
            Op::Compare(_) => Some(Range::new(0, 1)),
            Op::Select => {
                Some(self.arm(args[0], true, args[1], b, block).union(self.arm(args[0], false, args[2], arg(2), block)))
            }
            _ => None,
        };
        range.filter(|range| range.fits(bits)).unwrap_or(Range::full(bits))
    }

    /// The range of one arm of a select, given the outcome of its test. This is what bounds `min` and `max`.
    fn arm(&self, test: Operand, outcome: bool, arm: Operand, range: Range, block: BlockId) -> Range {
        let Some((Op::Compare(condition), &[a, b])) = self.definitions.get(test) else { return range };
        let condition = if outcome { *condition } else { condition.inverse() };
        match arm {
            _ if arm == a => range.given(condition, self.refined(b, block, 0), a.bits()),
            _ if arm == b => range.given(condition.swapped(), self.refined(a, block, 0), a.bits()),
            _ => range,
        }
    }

    /// Bounds the parameters of a loop that grow by at most so much in each of at most so many rounds.
    fn bound_counters(&mut self, loops: &Loops, index: usize, homes: &[BlockId]) {
        let header = loops.all[index].header;
        let edges: Vec<_> = self.edges_into(header).collect();
        let &[(before, entry), (latch, back)] = edges.as_slice() else { return };
        let params = &self.function.blocks[header].params;
        let inside =
            |operand: Operand| operand.value().is_some_and(|value| loops.contains(index, homes[value.index()]));
        let steps: Vec<_> =
            (0..params.len()).map(|position| self.step(params[position], back.args[position], latch)).collect();
        let mut rounds: Option<u128> = None;
        for (position, &param) in params.iter().enumerate() {
            let Some((step, most_step)) = steps[position] else { continue };
            let (start, next) = (entry.args[position], back.args[position]);
            for (tested, ahead) in [(param.into(), 0), (next, step)] {
                for fact in self.facts.at(tested, latch).filter(|fact| step == most_step && !inside(fact.other)) {
                    let Some(count) = self.rounds(start, step, ahead, fact, before) else { continue };
                    rounds = Some(rounds.map_or(count, |known| known.min(count)));
                }
            }
        }
        for (position, &param) in params.iter().enumerate() {
            let (Some((least_step, most_step)), Some(rounds)) = (steps[position], rounds) else { continue };
            let start = self.at(entry.args[position], before);
            let travel = |step: i128| step.unsigned_abs().checked_mul(rounds);
            let least = travel(least_step.min(0)).and_then(|down| start.least.checked_sub(down));
            let most = travel(most_step.max(0)).and_then(|up| start.most.checked_add(up));
            let mut bound =
                least.zip(most).map(|(least, most)| Range::new(least, most)).filter(|bound| bound.fits(param.bits));
            bound = self
                .up_to_limit(param, entry.args[position], back.args[position], most_step, (before, latch), &inside)
                .or(bound);
            if let (Some(bound), Some(known)) = (bound, &mut self.ranges[param.index()]) {
                *known = known.intersection(bound);
            }
        }
    }

    /// The range of a counter that steps by one from `start` towards a limit on the right side of it.
    fn up_to_limit(
        &self,
        param: Value,
        start: Operand,
        next: Operand,
        step: i128,
        (before, latch): (BlockId, BlockId),
        inside: &impl Fn(Operand) -> bool,
    ) -> Option<Range> {
        let exact = self.step(param, next, latch) == Some((step, step)) && step.abs() == 1;
        let tests = [(Operand::from(param), 0), (next, 1)].into_iter().filter(|_| exact);
        let limits = tests.flat_map(|(tested, ahead)| self.facts.at(tested, latch).map(move |fact| (fact, ahead)));
        let bounds = limits
            .filter(|(fact, _)| fact.condition == Condition::NotEqual && !inside(fact.other))
            .filter_map(|(fact, ahead)| {
                let (first, limit) = (self.at(start, before), self.at(fact.other, before));
                self.starts_short_of(start, step, ahead, fact.other, before).then(|| match step {
                    1 => Range::new(first.least, limit.most.saturating_sub(ahead).max(first.least)),
                    _ => Range::new(limit.least.saturating_add(ahead).min(first.most), first.most),
                })
            });
        bounds.reduce(Range::intersection)
    }

    fn starts_short_of(&self, start: Operand, step: i128, ahead: u128, limit: Operand, block: BlockId) -> bool {
        let condition = if ahead == 0 { Condition::BelowOrEqual } else { Condition::Below };
        self.decide(if step > 0 { condition } else { condition.swapped() }, start, limit, block) == Some(true)
    }

    /// The least and most that a round adds to a parameter.
    fn step(&self, param: Value, next: Operand, latch: BlockId) -> Option<(i128, i128)> {
        let sum = Linear::of(self.definitions, next, &|_| true);
        if sum.terms == [(param.into(), 1)] {
            return Some((sum.constant, sum.constant));
        }
        let (Op::Add, &[a, b]) = self.definitions.get(next)? else { return None };
        let range = self.at(if a == param.into() { b } else { Some(a).filter(|_| b == param.into())? }, latch);
        Some((range.least.try_into().ok()?, range.most.try_into().ok()?))
    }

    /// The most times that a loop repeats, if it does so only while `fact` holds of a counter plus `ahead`.
    fn rounds(&self, start: Operand, step: i128, ahead: i128, fact: &Fact, before: BlockId) -> Option<u128> {
        let (first, limit) = (self.at(start, before), self.at(fact.other, before));
        let (stride, early) = (step.unsigned_abs(), u128::from(ahead != 0));
        match fact.condition {
            _ if step == 0 => None,
            Condition::NotEqual => {
                let mut distance = Linear::of(self.definitions, fact.other, &|_| true);
                distance.add_multiple(&Linear::of(self.definitions, start, &|_| true), -1);
                distance.add_term(start.like(ahead), -1);
                let length = distance.constant.wrapping_mul(step.signum()) as u128 & mask(start.bits());
                if distance.terms.is_empty() {
                    return length.is_multiple_of(stride).then_some(length / stride);
                }
                let apart = if step > 0 {
                    limit.most.saturating_sub(first.least)
                } else {
                    first.most.saturating_sub(limit.least)
                };
                (stride == 1 && self.starts_short_of(start, step, early, fact.other, before))
                    .then(|| apart.saturating_sub(early))
            }
            Condition::Below if step > 0 && first.most.max(limit.most).checked_add(stride)? <= mask(start.bits()) => {
                Some(limit.most.saturating_sub(first.least).div_ceil(stride).saturating_sub(early))
            }
            _ => None,
        }
    }
}
