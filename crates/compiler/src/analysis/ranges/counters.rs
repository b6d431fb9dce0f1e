//! Bounds the counters of loops by how often they can be stepped.

use super::{Range, Ranges};
use crate::analysis::facts::Fact;
use crate::analysis::{Linear, Loops};
use crate::ir::{BlockId, Condition, Op, Operand, Value, mask};

impl Ranges<'_> {
    /// Bounds the parameters of a loop that grow by at most so much in each of at most so many rounds.
    pub(super) fn bound_counters(&mut self, loops: &Loops, index: usize, homes: &[BlockId]) {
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
                let between_ends = (stride == 1 && self.starts_short_of(start, step, early, fact.other, before))
                    .then(|| apart.saturating_sub(early));
                between_ends.into_iter().chain((step == 1).then(|| self.of_sum(&distance, before).most)).min()
            }
            Condition::Below if step > 0 && first.most.max(limit.most).checked_add(stride)? <= mask(start.bits()) => {
                Some(limit.most.saturating_sub(first.least).div_ceil(stride).saturating_sub(early))
            }
            _ => None,
        }
    }
}
