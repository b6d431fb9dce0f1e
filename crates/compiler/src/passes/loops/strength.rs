//! Keeps addresses and products up to date by addition, instead of working them out in every round.
//!
//! The 68000 gets a pointer for each array. The 6502 gets one index byte for all arrays with the same stride: on
//! fixed bases if the loop is short, and else on pointers that move on a page whenever the index wraps.

use super::progression::{Progression, Shape};
use crate::Target;
use crate::ir::{Block, BlockId, Condition, Edge, Exit, Function, Inst, Op, Operand, Value};
use crate::passes::{Context, Snapshot};

/// More pointers than this would not stay in the 68000's address registers.
const MAX_COUNTERS: usize = 5;

pub fn reduce_strength(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let (ranges, homes) = (snapshot.ranges(), function.defining_blocks());
    for shape in Shape::all(&snapshot, &ranges, &homes) {
        let rounds = shape.countdown(function).map(|countdown| countdown.most);
        let mut reducer =
            Reducer { shape: &shape, rounds, counters: Vec::new(), indices: Vec::new(), pages: Vec::new() };
        for block in shape.own_blocks() {
            for mut inst in std::mem::take(&mut function.blocks[block].insts) {
                match inst.op {
                    Op::Load(_) | Op::Store(_) => reducer.access(function, context.target, block, &mut inst),
                    Op::Mul => reducer.product(function, block, &mut inst),
                    _ => {}
                }
                function.blocks[block].insts.push(inst);
            }
        }
        reducer.finish(function);
    }
}

struct Reducer<'a> {
    shape: &'a Shape<'a>,
    /// The last round that reaches the loop's counting exit, if it has one.
    rounds: Option<u128>,
    counters: Vec<(Progression, Value)>,
    /// The 6502's index byte for each stride.
    indices: Vec<(i128, Value)>,
    /// The pointers that go with a wrapping index.
    pages: Vec<(Progression, Value)>,
}

impl Reducer<'_> {
    fn product(&mut self, function: &mut Function, block: BlockId, inst: &mut Inst) {
        let result = inst.results[0];
        if let Some(progression) = self.moving(function, result.into()).filter(|_| result.bits <= 32)
            && let Some(counter) = self.counter(function, block, progression, 0)
        {
            *inst = Inst::copy(result, counter);
        }
    }

    fn moving(&self, function: &mut Function, operand: Operand) -> Option<Progression> {
        self.shape.progression(function, operand).filter(|progression| progression.fixed_step() != Some(0))
    }

    fn access(&mut self, function: &mut Function, target: Target, block: BlockId, inst: &mut Inst) {
        let position = 1 - inst.results.len();
        let address = inst.args[position];
        let Some(progression) = self.moving(function, address) else { return };
        let bytes = inst.results.first().map_or_else(|| inst.args[0].bits(), |result| result.bits) / 8;
        let mut moving = self.shape.sum(address).terms;
        let is_pointer = matches!(moving.as_slice(), [(_, 1)]);
        moving.retain(|&(term, _)| self.shape.is_inside(term));
        let unscaled = if let [(index, 1)] = *moving.as_slice() { Some(index) } else { None };
        let parts = match target {
            Target::C64 if unscaled.is_some_and(|index| self.shape.ranges.at(index, block).fits(8)) => None,
            // With a step that varies the index stays alive, and its low byte can go straight to Y.
            Target::C64 if unscaled.is_some() && !is_pointer && bytes == 1 && progression.fixed_step().is_none() => {
                None
            }
            Target::C64 if let Some(parts) = self.indexed(function, block, &progression, bytes.into()) => {
                Some(parts.to_vec())
            }
            // A pointer costs an addition in every round, which must save more than indexing costs.
            _ if is_pointer
                || unscaled.is_some() && !self.shape.runs_every_round(block) && self.find(&progression).is_none() =>
            {
                None
            }
            _ => {
                let behind = match (target, progression.fixed_step()) {
                    // The 6502 reaches only forwards from a pointer, so that points to the start of the element.
                    (Target::C64, Some(stride)) => progression.start.constant.rem_euclid(stride),
                    // `-(An)` steps before the access.
                    (Target::St, Some(stride)) if stride == -i128::from(bytes) => stride,
                    _ => 0,
                };
                self.counter(function, block, progression, behind).map(|pointer| vec![pointer])
            }
        };
        if let Some(parts) = parts {
            inst.args.splice(position.., parts);
        }
    }

    /// The parameter that keeps a fixed distance from a progression, with that distance.
    fn find(&self, progression: &Progression) -> Option<(Value, i128)> {
        let same = |(known, _): &&(Progression, Value)| {
            known.step == progression.step && known.start.terms == progression.start.terms
        };
        self.counters
            .iter()
            .find(same)
            .map(|(known, counter)| (*counter, progression.start.constant - known.start.constant))
    }

    /// The progression as a parameter plus a constant. A new parameter stays `behind` by so much.
    fn counter(
        &mut self,
        function: &mut Function,
        block: BlockId,
        progression: Progression,
        behind: i128,
    ) -> Option<Operand> {
        if self.find(&progression).is_none() && self.counters.len() < MAX_COUNTERS {
            let mut own = progression.clone();
            own.start.constant -= behind;
            let first = own.start.build(&mut function.build(self.shape.preheader));
            self.counters.push((own, self.shape.add_param(function, first)));
        }
        let (counter, distance) = self.find(&progression)?;
        Some(function.build(block).add_int(counter.into(), distance))
    }

    /// A base and an index byte for the 6502.
    fn indexed(
        &mut self,
        function: &mut Function,
        block: BlockId,
        progression: &Progression,
        bytes: i128,
    ) -> Option<[Operand; 2]> {
        let stride = progression.fixed_step().filter(|stride| (1..128).contains(stride))?;
        // An access after the counting exit sees one round fewer, and one before it at most one more.
        let span = self
            .rounds
            .and_then(|rounds| i128::try_from(rounds).ok())
            .filter(|&rounds| rounds < 256)
            .map(|rounds| rounds * stride);
        let room = match span.filter(|span| span + bytes <= 256) {
            Some(span) => 256 - span,
            None if stride.count_ones() == 1
                && bytes <= stride
                && self.shape.snapshot.loops.is_innermost(self.shape.index) =>
            {
                stride
            }
            None => return None,
        };
        let paged = span.is_none_or(|span| span + bytes > 256);
        if !self.indices.iter().any(|&(known, _)| known == stride) {
            self.indices.push((stride, self.shape.add_param(function, Operand::int(8, 0))));
        }
        let index = self.indices.iter().find(|&&(known, _)| known == stride)?.1.into();
        // Fields of one element share a pointer.
        let mut base = progression.clone();
        let offset = Some(base.start.constant.rem_euclid(stride)).filter(|offset| offset + bytes <= room);
        let offset = offset.filter(|_| paged || base.start.as_constant().is_none()).unwrap_or(0);
        base.start.constant -= offset;
        let first = base.start.build(&mut function.build(self.shape.preheader));
        if paged && !self.pages.iter().any(|(known, _)| *known == base) {
            self.pages.push((base.clone(), self.shape.add_param(function, first)));
        }
        let page = self.pages.iter().find(|(known, _)| paged && *known == base).map(|&(_, page)| page.into());
        Some([page.unwrap_or(first), function.build(block).add_int(index, offset)])
    }

    /// Steps the new parameters at the end of the round.
    fn finish(self, function: &mut Function) {
        let (shape, mut latch) = (self.shape, self.shape.latch);
        for (progression, counter) in self.counters {
            let step = progression.step.build(&mut function.build(shape.preheader));
            let next = function.build(latch).add(counter.into(), step);
            shape.set_argument(function, latch, counter, next);
        }
        for (stride, index) in self.indices {
            let next = function.build(latch).add_int(index.into(), stride);
            shape.set_argument(function, latch, index, next);
            let pages: Vec<Value> =
                self.pages.iter().filter(|(known, _)| known.step.constant == stride).map(|page| page.1).collect();
            if pages.is_empty() {
                continue;
            }
            let params: Vec<Value> = pages.iter().map(|_| function.values.fresh(16)).collect();
            let exit = std::mem::take(&mut function.blocks[latch].exit);
            let (join, turn) = (
                function.add_block(Block { params: params.clone(), exit, ..Block::default() }),
                function.add_block(Block::default()),
            );
            let turned = pages.iter().map(|&page| function.build(turn).add_int(page.into(), 256)).collect();
            function.blocks[turn].exit = Exit::Jump(Edge { to: join, args: turned });
            let edges = [Edge { to: join, args: pages.iter().map(|&page| page.into()).collect() }, Edge::to(turn)];
            function.blocks[latch].exit =
                Exit::Branch { condition: Condition::NotEqual, args: vec![next, next.like(0)], edges };
            latch = join;
            pages
                .into_iter()
                .zip(params)
                .for_each(|(page, param)| shape.set_argument(function, latch, page, param.into()));
        }
    }
}
