//! What numbers each value can be, at each place.
//!
//! Ranges grow from nothing until they hold, along the edges that they allow to be taken. One that keeps growing
//! jumps to where its tests seem to stop it, and failing that is given up on. A few more rounds then shrink them again,
//! by what branches have tested and by how far loop counters can count.

mod counters;
mod demand;
mod facts;
#[cfg(test)]
mod tests;
mod transfer;

pub use demand::demanded_bits;

use super::{Evolution, Linear, Snapshot, Stride};
use crate::ir::{BlockId, Condition, Definitions, Exit, Inst, Op, Operand, Promises, Range, Value, mask};
use facts::{Fact, Facts};
use transfer::transfer;

/// A flag or a small state has settled by then, and what still grows is a counter.
const GROWTHS_BEFORE_WIDENING: u8 = 3;
/// By then every edge counts, so that a long chain of branches does not take a round each.
const ROUNDS_OF_DOUBT: usize = 8;
/// Each carries a bound into one more level of nested loops.
const SHRINKING_ROUNDS: usize = 3;
/// How many instructions deep a value is worked out again with what is known at the place of a question.
const REFINING_DEPTH: u8 = 2;
/// The work can double with each level. This sees through a mask, a shift and the extensions around them.
const PLAIN_DEPTH: u8 = 5;

/// The range that follows from the nearest operations alone. It holds anywhere, even of a value that breaks a promise.
pub fn plain_range(definitions: &Definitions, operand: Operand) -> Range {
    fn range(definitions: &Definitions, operand: Operand, depth: u8) -> Range {
        match definitions.inst(operand).filter(|_| depth > 0) {
            Some(Inst { op: Op::Compare(_), .. }) => Range::unsigned(8, 0, 1),
            Some(inst) => apply(inst, Promises::default(), operand.bits(), |arg| range(definitions, arg, depth - 1)),
            None => Range::of(operand),
        }
    }
    range(definitions, operand, PLAIN_DEPTH)
}

fn apply(inst: &Inst, promises: Promises, bits: u8, range: impl Fn(Operand) -> Range) -> Range {
    match *inst.args {
        _ if !inst.op.is_pure() || inst.results.len() > 1 => Range::full(bits),
        [a] => transfer(&inst.op, promises, &[range(a)], bits),
        [a, b] => transfer(&inst.op, promises, &[range(a), range(b)], bits),
        [a, b, c] => transfer(&inst.op, promises, &[Range::of(a), range(b), range(c)], bits),
        _ => Range::full(bits),
    }
}

/// Where a value that keeps growing is likely to stop.
type Guess<'a> = &'a dyn Fn() -> Range;

/// Decides between a value's old and its new range.
trait Merge: FnMut(Value, Range, Range, Guess) -> Range {}
impl<F: FnMut(Value, Range, Range, Guess) -> Range> Merge for F {}

pub struct Values<'a> {
    pub snapshot: &'a Snapshot,
    ranges: Vec<Option<Range>>,
    facts: Facts<'a>,
    is_reached: Vec<bool>,
    strides: Vec<Option<Stride>>,
}

impl<'a> Values<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        let Snapshot { function, cfg, definitions, .. } = snapshot;
        let (facts, is_reached) =
            (Facts::of(function, cfg, definitions), (0..cfg.rank.len()).map(|id| id == 0).collect());
        let mut this = Self {
            snapshot,
            ranges: function.values.table(None),
            facts,
            is_reached,
            strides: counters::strides(snapshot),
        };
        let (mut growths, mut round) = (function.values.table(0_u8), 0);
        let mut grow = |value: Value, old: Range, new: Range, guess: Guess| {
            let both = old.union(new);
            growths[value.index()] += u8::from(both != old && growths[value.index()] < u8::MAX);
            match growths[value.index()] / GROWTHS_BEFORE_WIDENING {
                _ if both == old => old,
                0 => both,
                1 => old.widened(new).intersection(guess()).union(both),
                _ => old.widened(new),
            }
        };
        while this.sweep(&mut grow) {
            round += 1;
            if !cfg.has_cycle() {
                return this;
            } else if round == ROUNDS_OF_DOUBT {
                this.is_reached.fill(true);
            }
        }
        let mut shrink = |_, old: Range, new, _: Guess| old.intersection(new);
        for _ in 0..SHRINKING_ROUNDS {
            let mut changed = false;
            for index in 0..snapshot.loops.all.len() {
                let bounds = Evolution::of(&this, index).map(|evolution| counters::bound(&evolution));
                for (counter, bound) in bounds.unwrap_or_default() {
                    changed |= this.update(counter, bound, 0, &mut shrink);
                }
            }
            if !(this.sweep(&mut shrink) || changed) {
                break;
            }
        }
        this
    }

    /// The range of an operand wherever `block` runs.
    pub fn at(&self, operand: Operand, block: BlockId) -> Range {
        self.refined(operand, block, REFINING_DEPTH)
    }

    /// The same, but with what has been tested of the innermost parts of an address. This is slow.
    pub fn in_depth(&self, operand: Operand, block: BlockId) -> Range {
        self.refined(operand, block, 3 * REFINING_DEPTH)
    }

    pub fn is_reached(&self, block: BlockId) -> bool {
        self.is_reached[block]
    }

    /// The edge that a block's branch always takes. The guard of a jump table stays, since LLVM may give it rubbish.
    pub fn only_edge(&self, block: BlockId) -> Option<usize> {
        let blocks = &self.snapshot.function.blocks;
        let Exit::Branch { condition, args, edges } = &blocks[block].exit else { return None };
        let guards = edges.iter().any(|edge| matches!(blocks[edge.to].exit, Exit::Table { .. }));
        let (&[a, b], false) = (args.as_slice(), guards) else { return None };
        self.decide(*condition, a, b, block).map(|outcome| usize::from(!outcome))
    }

    /// The same for a sum.
    pub fn of_sum(&self, sum: &Linear, block: BlockId) -> Range {
        sum.range(|term| self.at(term, block))
    }

    /// The last place where so many bytes from an address on can end. Those of `a[i..j]` end at `j`, wherever they start.
    pub fn end_of(&self, address: Operand, size: Operand, block: BlockId) -> u128 {
        let (definitions, last) = (&self.snapshot.definitions, self.in_depth(address, block).most);
        let limits = self.facts.at(size, block).filter(|it| it.condition == Condition::BelowOrEqual).map(|it| it.other);
        let limits = limits.filter(|&it| last + self.at(it, block).most <= mask(size.bits())).chain([size]);
        let end = |(limit, opens_all): (Operand, bool)| {
            let opens = |it| opens_all || matches!(definitions.get(it), Some((Op::Offset { .. } | Op::Sub, _)));
            let [mut sum, more] = [address, limit].map(|part| Linear::of(definitions, part, &opens));
            sum.add_multiple(&more, 1);
            self.of_sum(&sum, block).most
        };
        limits.flat_map(|limit| [(limit, false), (limit, true)]).map(end).fold(u128::MAX, u128::min)
    }

    /// The outcome of a comparison in `block`, if it is always the same.
    pub fn decide(&self, condition: Condition, a: Operand, b: Operand, block: BlockId) -> Option<bool> {
        let (left, right) = (self.at(a, block), self.at(b, block));
        [true, false].into_iter().find(|&outcome| {
            let condition = if outcome { condition } else { condition.inverse() };
            left.always(condition, right)
                || self.facts.prove(condition, a, b, block)
                || condition == Condition::BelowOrEqual && self.stays_within(a, b, block)
                || condition == Condition::AboveOrEqual && self.stays_within(b, a, block)
        })
    }

    pub fn has_tested(&self, condition: Condition, a: Operand, b: Operand, block: BlockId) -> bool {
        self.facts.prove(condition, a, b, block)
    }

    /// Whether `next` is one more than something that is below `limit`.
    fn stays_within(&self, next: Operand, limit: Operand, block: BlockId) -> bool {
        matches!(self.snapshot.definitions.get(next), Some((Op::Add, &[before, one]))
            if one.number() == Some(1) && self.facts.prove(Condition::Below, before, limit, block))
    }

    fn refined(&self, operand: Operand, block: BlockId, depth: u8) -> Range {
        let Some(value) = operand.value() else { return Range::of(operand) };
        let mut range = self.ranges.get(value.index()).copied().flatten().unwrap_or(Range::full(value.bits));
        if let Some(inst) = self.snapshot.definitions.inst(operand).filter(|inst| depth > 0 && inst.op.is_pure()) {
            range = range.intersection(self.result(inst, value.bits, block, depth - 1));
        }
        for &Fact { condition, other, .. } in self.facts.at(operand, block) {
            range = range.given(condition, if depth > 0 { self.refined(other, block, 0) } else { Range::of(other) });
        }
        let last = self.stride(value).and_then(|(step, rest)| Some(range.most - range.most.checked_sub(rest)? % step));
        last.map_or(range, |last| range.intersection(Range::unsigned(value.bits, 0, last)))
    }

    fn update(&mut self, value: Value, new: Range, block: BlockId, merge: &mut impl Merge) -> bool {
        let merged = self.ranges[value.index()].map_or(new, |old| merge(value, old, new, &|| self.guess(value, block)));
        self.ranges[value.index()].replace(merged) != Some(merged)
    }

    /// A result by nothing but the tests of its arguments, and a parameter by the results that it gets.
    fn guess(&self, result: Value, block: BlockId) -> Range {
        let Some(inst) = self.snapshot.definitions.inst(result.into()) else {
            let position = self.snapshot.function.blocks[block].params.iter().position(|&it| it == result);
            return position.and_then(|at| self.brought(block, at, 0)).unwrap_or(Range::full(result.bits));
        };
        // A counter that is not at some number is taken to be below it.
        let tested = |range: Range, (arg, fact): (Operand, &Fact)| match self.refined(fact.other, block, 0) {
            other if fact.condition != Condition::NotEqual => range.given(fact.condition, other),
            other if self.refined(arg, block, 0).most <= other.least => range.given(Condition::Below, other),
            _ => range,
        };
        let known = |arg| self.facts.at(arg, block).map(|it| (arg, it)).fold(Range::of(arg), tested);
        // One with longer steps stops at a number that it is compared with, and can get to.
        let limits = self.stride(result).into_iter().flat_map(|(step, rest)| {
            let limits = self.snapshot.function.blocks.iter().filter_map(|it| it.exit.args().get(1)?.number());
            limits.filter(move |&it| {
                it % step == rest && it > self.refined(inst.args[0], block, 0).most && it <= mask(result.bits)
            })
        });
        let limit = limits.min().map_or(Range::full(result.bits), |it| Range::unsigned(result.bits, 0, it));
        apply(inst, inst.promises, result.bits, known).intersection(limit)
    }

    /// The step of a counter that has longer ones than 1, and its remainder.
    fn stride(&self, value: Value) -> Option<(u128, u128)> {
        self.strides.get(value.index())?.filter(|it| it.step > 1).map(|it| (it.step as u128, it.rest as u128))
    }

    /// What the edges that can be taken so far bring for a parameter.
    fn brought(&self, block: BlockId, position: usize, depth: u8) -> Option<Range> {
        let is_known = |arg: &Operand| arg.value().is_none_or(|value| self.ranges[value.index()].is_some());
        let brought =
            self.snapshot.brought(block, position).filter(|(from, arg)| self.is_reached[*from] && is_known(arg));
        brought.map(|(from, arg)| self.refined(arg, from, depth)).reduce(Range::union)
    }

    /// Works every value out again.
    fn sweep(&mut self, merge: &mut impl Merge) -> bool {
        let (snapshot, mut changed) = (self.snapshot, false);
        let bounded = |value, new: Range| snapshot.function.bounds.get(&value).map_or(new, |it| it.intersection(new));
        for &id in &snapshot.cfg.order {
            if !self.is_reached[id] {
                continue;
            }
            let block = &snapshot.function.blocks[id];
            for (position, &param) in block.params.iter().enumerate() {
                let range = self.brought(id, position, REFINING_DEPTH);
                changed |= self.update(param, bounded(param, range.unwrap_or(Range::full(param.bits))), id, merge);
            }
            for inst in &block.insts {
                for &result in &inst.results {
                    changed |= self.update(result, bounded(result, self.result(inst, result.bits, id, 1)), id, merge);
                }
            }
            let next = &snapshot.cfg.successors[id];
            if next.iter().any(|&next| !self.is_reached[next]) {
                // Every loop is taken to end, which its counter will not show until it is widened.
                let stays = |edge: &usize| {
                    snapshot.loops.innermost[id].is_none_or(|it| snapshot.loops.contains(it, next[1 - edge]))
                };
                for &next in self.only_edge(id).filter(stays).map_or(&next[..], |edge| &next[edge..=edge]) {
                    changed |= !std::mem::replace(&mut self.is_reached[next], true);
                }
            }
        }
        changed
    }

    fn result(&self, inst: &Inst, bits: u8, block: BlockId, depth: u8) -> Range {
        let (range, mut promises) = (|arg| self.refined(arg, block, depth), inst.promises);
        match (&inst.op, inst.args.as_slice()) {
            (Op::Sub, &[a, b]) => promises.no_unsigned_wrap |= self.facts.prove(Condition::AboveOrEqual, a, b, block),
            (Op::Select, &[test, a, b]) => {
                let [then, otherwise] =
                    [(true, a), (false, b)].map(|(way, arm)| self.arm(test, way, arm, range(arm), block));
                return range(test).number().map_or(then.union(otherwise), |it| if it == 0 { otherwise } else { then });
            }
            _ => {}
        }
        apply(inst, promises, bits, range)
    }

    /// The range of one arm of a select, given the outcome of its test. This is what bounds `min` and `max`.
    fn arm(&self, test: Operand, outcome: bool, arm: Operand, range: Range, block: BlockId) -> Range {
        let Some((Op::Compare(condition), &[a, b])) = self.snapshot.definitions.get(test) else { return range };
        let condition = if outcome { *condition } else { condition.inverse() };
        match arm {
            _ if arm == a => range.given(condition, self.refined(b, block, 0)),
            _ if arm == b => range.given(condition.swapped(), self.refined(a, block, 0)),
            _ => range,
        }
    }
}
