//! The 6502 walks all arrays of one stride with one index byte: from fixed bases if the loop is short, and else from
//! pointers that move on a page whenever the index wraps.

use std::collections::BTreeSet;

use crate::analysis::{Evolution, Recurrence, Snapshot, TripCount};
use crate::ir::{Block, BlockId, Builder, Condition, Edge, Exit, Form, Function, Module, Operand, Value};
use crate::passes::Context;
use crate::passes::loops::{Access, Counters, reduce_loop};

const INDEX_REGISTERS: usize = 2;

/// With a longer stride than this, pages turn so often that stepping a pointer is as quick.
const LONGEST_PAGED_STRIDE: i128 = 16;

pub fn reduce_strength(function: &mut Function, context: &mut Context) {
    Evolution::each(function, |evolution, function| {
        let (indices, offsets, pages, lead) = Default::default();
        let mut all =
            Indices { evolution, module: context.module, trips: evolution.trip_count(), indices, offsets, pages, lead };
        reduce_loop(evolution, function, |counters, function, access| all.choose(counters, function, access));
        all.finish(function);
    });
}

struct Indices<'a> {
    evolution: &'a Evolution<'a>,
    module: &'a Module,
    trips: Option<TripCount>,
    /// The index byte for each stride.
    indices: Vec<(i128, Value)>,
    /// The index bytes that have starts of their own.
    offsets: Vec<(Recurrence, Value)>,
    /// The pointers that go with a wrapping index.
    pages: Vec<(Recurrence, Value)>,
    lead: Option<Lead>,
}

/// An index that starts so that it wraps just as the loop ends. The end is then looked for only when a page turns.
#[derive(Clone, Copy)]
struct Lead {
    index: Value,
    first: Operand,
    pages: Operand,
}

impl Indices<'_> {
    fn choose(
        &mut self,
        counters: &mut Counters,
        function: &mut Function,
        access: &Access,
    ) -> Option<(Form, Vec<Operand>)> {
        let stride = access.recurrence.fixed_step();
        // With a step that varies the index stays alive, and its low byte can go straight to Y.
        let is_kept = !access.is_pointer && access.bytes == 1 && stride.is_none();
        if access.index.is_some_and(|index| is_kept || self.evolution.values.at(index, access.block).fits(8)) {
            return None;
        }
        match self.within_page(function, access).or_else(|| self.indexed(function, access)) {
            Some(parts) => Some((Form::Indexed, parts.into())),
            // Y reaches only forwards from a pointer, so that points to the start of the element.
            None => counters.pointer(
                function,
                access,
                stride.map_or(0, |it| access.recurrence.start.constant.rem_euclid(it)),
            ),
        }
    }

    /// A fixed base and an index byte, in a loop that goes backwards through a short array, or starts anywhere.
    fn within_page(
        &mut self,
        function: &mut Function,
        &Access { block, address, bytes, is_inside, ref recurrence, .. }: &Access,
    ) -> Option<[Operand; 2]> {
        let evolution = self.evolution;
        let (mut offset, mut start) = (evolution.opened(&evolution.sum(address)), evolution.opened(&recurrence.start));
        recurrence.fixed_step().filter(|&step| step < 0 || start.as_constant().is_none() || self.trips.is_none())?;
        let at = offset.terms.iter().position(|term| matches!(term, (Operand::Address(_), 1)))?;
        let ((object, _), range) = (offset.terms.remove(at), evolution.values.of_sum(&offset, block));
        // The fields of an element differ in the constant alone, and so share an index.
        let reaches = |bias: &i128| *bias <= range.least as i128 && range.most as i128 + bytes <= bias + 256;
        let size = if let Operand::Address(it) = object { function.size_of(self.module, it.base) } else { None };
        // The index then wraps to the right byte, whatever its parts are.
        let is_small = is_inside && size.is_some_and(|size| size <= 0x100);
        let field = recurrence.fixed_step().and_then(|step| {
            Some(offset.constant).filter(|it| {
                (0..step).contains(it)
                    && offset
                        .terms
                        .iter()
                        .all(|&(term, by)| by > 0 && evolution.values.at(term, block).most as i128 * by < 0x2000)
            })
        });
        let base = object.plus(
            [offset.constant, range.least as i128]
                .into_iter()
                .find(reaches)
                .or(is_small.then_some(field.unwrap_or(0)))?,
        )?;
        start.add_term(base, -1);
        let wanted = Recurrence { start, step: recurrence.step.clone() };
        if self.offsets.iter().all(|(known, _)| *known != wanted) && self.offsets.len() < INDEX_REGISTERS {
            let first = evolution.build(function, &wanted.start);
            let first = function.build(evolution.preheader).resize(first, 8);
            self.offsets.push((wanted.clone(), evolution.add_param(function, first)));
        }
        Some([base, self.offsets.iter().find(|(known, _)| *known == wanted)?.1.into()])
    }

    /// A base and an index byte that starts at 0.
    fn indexed(
        &mut self,
        function: &mut Function,
        &Access { block, bytes, ref recurrence, .. }: &Access,
    ) -> Option<[Operand; 2]> {
        let stride = recurrence.fixed_step().filter(|stride| (1..128).contains(stride))?;
        let last_round = self.trips.as_ref().and_then(|trips| {
            // If another exit ends the loop, that may be in the round after the last one that gets to the count.
            let runs_after = trips.most <= trips.reached
                || self.evolution.snapshot.cfg.dominates(trips.block, block) && block != trips.block;
            i128::try_from(trips.reached).ok()?.checked_add((!runs_after).into())
        });
        let span = last_round.filter(|&rounds| rounds < 256).map(|rounds| rounds * stride);
        let room = match span.filter(|span| span + bytes <= 256) {
            Some(span) => 256 - span,
            None if stride.count_ones() == 1
                && (bytes..=LONGEST_PAGED_STRIDE).contains(&stride)
                && self.evolution.is_innermost() =>
            {
                stride
            }
            None => return None,
        };
        let paged = span.is_none_or(|span| span + bytes > 256);
        if !self.indices.iter().any(|&(known, _)| known == stride) {
            let index = self.evolution.add_param(function, Operand::int(8, 0));
            self.indices.push((stride, index));
            // A search seldom goes on for long enough to make up for working a lead out.
            let is_long = self.evolution.exits().all(|exit| {
                self.trips.as_ref().is_some_and(|it| it.block == exit || it.fixed_last_round().is_some())
                    || self.only_panics(exit)
            });
            if self.lead.is_none() && span.is_none_or(|span| span >= 256) && is_long {
                self.lead = self.lead(function, block, index, stride);
            }
        }
        let index = self.indices.iter().find(|&&(known, _)| known == stride)?.1;
        let (lead, index) = (self.lead.filter(|lead| lead.index == index), Operand::from(index));
        // Fields of one element share a pointer.
        let mut base = recurrence.clone();
        let offset = Some(base.start.constant.rem_euclid(stride)).filter(|offset| offset + bytes <= room);
        let offset = offset.filter(|_| paged || base.start.as_constant().is_none()).unwrap_or(0);
        base.start.constant -= offset;
        let (mut start, mut b) = (base.start.clone(), function.build(self.evolution.preheader));
        if let Some(lead) = lead {
            start.add_term(b.resize(lead.first, 16), -1);
        }
        let first = self.evolution.build(function, &start);
        if paged && !self.pages.iter().any(|(known, _)| *known == base) {
            self.pages.push((base.clone(), self.evolution.add_param(function, first)));
        }
        let page = self.pages.iter().find(|(known, _)| paged && *known == base).map(|&(_, page)| page.into());
        Some([page.unwrap_or(first), function.build(block).add_int(index, offset)])
    }

    fn only_panics(&self, exit: BlockId) -> bool {
        let Snapshot { function, cfg, .. } = self.evolution.snapshot;
        let ends = |mut block: BlockId| {
            if let Exit::Jump(edge) = &function.blocks[block].exit {
                block = edge.to;
            }
            function.blocks[block].exit == Exit::Unreachable
        };
        cfg.successors[exit].iter().all(|&to| self.evolution.contains(to) || ends(to))
    }

    /// The count, if nothing but the steps comes between its test and the next round.
    fn last_test(&self) -> Option<&TripCount> {
        let (Snapshot { function, cfg, .. }, latch) = (self.evolution.snapshot, self.evolution.latch);
        self.trips.as_ref().filter(|it| {
            cfg.predecessors[latch] == [it.block] && function.blocks[latch].insts.is_empty() && it.bits() <= 16
        })
    }

    /// Has what comes after the loop work out its counters from how far the index has got, before and after its step.
    fn count_by_index(
        &self,
        function: &mut Function,
        stride: i128,
        before: [Operand; 2],
        after: Option<([Operand; 2], BlockId)>,
    ) {
        let (evolution, snapshot) = (self.evolution, self.evolution.snapshot);
        let defined = evolution.blocks().flat_map(|block| snapshot.function.blocks[block].definitions());
        for value in defined.filter(|value| value.bits == 16).map(Operand::from) {
            let users: BTreeSet<_> =
                snapshot.users(value).iter().copied().filter(|&user| !evolution.contains(user)).collect();
            let keeps_step = |it: &Recurrence| it.fixed_step().is_some_and(|step| step.abs() == stride);
            let Some(Recurrence { start, step }) =
                (!users.is_empty()).then(|| evolution.recurrence(value)).flatten().filter(keeps_step)
            else {
                continue;
            };
            let first = evolution.build(function, &start);
            for user in users {
                let late = after.filter(|&(_, way_out)| snapshot.cfg.dominates(way_out, user));
                let (mut insts, [low, high]) = (Vec::new(), late.map_or(before, |it| it.0));
                let mut b = Builder::new(&mut function.values, &mut insts);
                let (way, start) =
                    (b.join(low, high), b.add_int(first, if late.is_some() { -step.constant } else { 0 }));
                let now = if step.constant < 0 { b.sub(start, way) } else { b.add(way, start) };
                function.blocks[user].operands_mut().filter(|it| **it == value).for_each(|it| *it = now);
                function.blocks[user].insts.splice(0..0, insts);
            }
        }
    }

    fn lead(&self, function: &mut Function, block: BlockId, index: Value, stride: i128) -> Option<Lead> {
        let (evolution, trips) = (self.evolution, self.last_test()?);
        // An access in every round cannot go round the whole memory, but a loop that ends otherwise can have any limit.
        let goes_all_the_way = evolution.has_one_way_out() && evolution.runs_every_round(block);
        let stays_in_memory = goes_all_the_way || trips.most.saturating_mul(stride as u128) <= 0xffff;
        if !stays_in_memory {
            return None;
        }
        evolution.keep_bounds(function);
        let last_round = trips.last_round(evolution, function);
        let mut b = function.build(evolution.preheader);
        let last_round = b.resize(last_round, 16);
        let last_offset = b.mul(last_round, last_round.like(stride));
        let (low, high) = (b.resize(last_round, 8), b.high_half(last_offset));
        let rounds = b.add_int(low, 1);
        let end = b.mul(rounds, rounds.like(stride));
        let lead = Lead { index, first: b.negate(end), pages: b.add_int(high, 1) };
        evolution.set_argument(function, evolution.preheader, index, lead.first);
        Some(lead)
    }

    /// Steps the new parameters at the end of the round.
    fn finish(self, function: &mut Function) {
        let (evolution, mut latch) = (self.evolution, self.evolution.latch);
        for &(ref recurrence, index) in &self.offsets {
            let next = function.build(latch).add_int(index.into(), recurrence.step.constant);
            evolution.set_argument(function, latch, index, next);
        }
        let mut test = self.last_test().filter(|_| self.lead.is_none());
        for &(stride, index) in &self.indices {
            let mut pages: Vec<Value> =
                self.pages.iter().filter(|(known, _)| known.step.constant == stride).map(|page| page.1).collect();
            // An index that ends its loop is stepped before the test.
            let test = test.take_if(|it| !pages.is_empty() && it.most.saturating_mul(stride as u128) <= 0xffff);
            let last = test.map_or(latch, |it| it.block);
            let next = function.build(last).add_int(index.into(), stride);
            evolution.set_argument(function, latch, index, next);
            if pages.is_empty() {
                continue;
            }
            let lead = self.lead.filter(|lead| lead.index == index).zip(self.trips.as_ref());
            let turns = evolution.add_param(function, lead.map_or(Operand::int(8, 0), |(lead, _)| lead.pages));
            pages.push(turns);
            let params: Vec<Value> = pages.iter().map(|page| function.values.fresh(page.bits)).collect();
            let (before, after) = ([index, turns].map(Operand::from), [next, params[params.len() - 1].into()]);
            let mut rest = Block { params: params.clone(), ..function.blocks[last].take_exit() };
            if let (Some(trips), Exit::Branch { condition, args, .. }) = (test, &mut rest.exit) {
                evolution.keep_bounds(function);
                let last_round = trips.last_round(evolution, function);
                let mut b = function.build(evolution.preheader);
                let last_round = b.resize(last_round, 16);
                let rounds = b.add_int(last_round, 1);
                let end = b.mul(rounds, rounds.like(stride));
                *args = vec![Builder::new(&mut function.values, &mut rest.insts).join(after[0], after[1]), end];
                *condition = if trips.exit == 0 { Condition::Equal } else { Condition::NotEqual };
            }
            if lead.is_none() {
                let way_out = test.map(|trips| (after, evolution.snapshot.cfg.successors[trips.block][trips.exit]));
                self.count_by_index(function, stride, before, way_out);
            }
            let (join, turn) = (function.add_block(rest), function.add_block(Block::default()));
            let turned = if lead.is_some() { -1 } else { 1 };
            let step =
                |&page: &Value| function.build(turn).add_int(page.into(), if page == turns { turned } else { 256 });
            let onward = Edge { to: join, args: pages.iter().map(step).collect() };
            function.blocks[turn].exit = match lead {
                Some((_, trips)) => {
                    let edges = function.blocks[trips.block].exit.edges().to_vec();
                    function.blocks[trips.block].exit = Exit::Jump(edges[1 - trips.exit].clone());
                    let args = vec![onward.args[pages.len() - 1], Operand::int(8, 0)];
                    Exit::Branch { condition: Condition::NotEqual, args, edges: [onward, edges[trips.exit].clone()] }
                }
                None => Exit::Jump(onward),
            };
            let edges = [Edge { to: join, args: pages.iter().map(|&page| page.into()).collect() }, Edge::to(turn)];
            function.blocks[last].exit =
                Exit::Branch { condition: Condition::NotEqual, args: vec![next, next.like(0)], edges };
            latch = if last == latch { join } else { latch };
            pages
                .into_iter()
                .zip(params)
                .for_each(|(page, param)| evolution.set_argument(function, latch, page, param.into()));
        }
    }
}
