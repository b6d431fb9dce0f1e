//! The least and greatest number that each value can be, as an unsigned number.
//!
//! Ranges grow from nothing until they hold, and a block parameter that keeps growing is given up on. A few more
//! rounds then shrink them again, by what branches have tested and by how far loop counters can count.

mod counters;
mod range;

pub use range::Range;

use super::facts::Facts;
use super::{Cfg, Linear, Loops};
use crate::ir::{BlockId, Condition, Definitions, Edge, Function, Op, Operand, Shift, Value, mask};

/// A flag or a small state has settled by then, and what still grows is a counter.
const ROUNDS_BEFORE_WIDENING: usize = 3;
/// Each carries a bound into one more level of nested loops.
const SHRINKING_ROUNDS: usize = 3;
/// How many instructions deep a value is worked out again with what is known at the place of a question.
const REFINING_DEPTH: u8 = 2;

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
        let (ranges, facts) = (function.values.table(None), Facts::of(function, cfg, definitions));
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

    /// The same for a sum.
    pub fn of_sum(&self, sum: &Linear, block: BlockId) -> Range {
        let add = |(least, span): (u128, Option<u128>), &(term, factor): &(Operand, i128)| {
            let range = self.at(term, block);
            let lowest = if factor < 0 { range.most } else { range.least }.wrapping_mul(factor as u128);
            let more = (range.most - range.least).checked_mul(factor.unsigned_abs());
            (least.wrapping_add(lowest), span.zip(more).and_then(|(span, more)| span.checked_add(more)))
        };
        let (least, span) = sum.terms.iter().fold((sum.constant as u128, Some(0)), add);
        Range::wrapping(least, span, sum.bits).unwrap_or(Range::full(sum.bits))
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
        let bounds = &self.function.bounds;
        let mut update = |ranges: &mut [Option<Range>], value: Value, new: Range| {
            let new = bounds.get(&value).map_or(new, |it| Range::new(*it.start(), *it.end()).intersection(new));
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
}
