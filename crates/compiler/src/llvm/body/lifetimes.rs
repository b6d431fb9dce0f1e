//! Finds the locals that are never alive together, and so can share a slot. Without this, inlining would add up the frames that the
//! call graph overlays.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::analysis::Cfg;
use crate::bit_set::BitSet;
use crate::ir::{BlockId, Event, Function, Op, Site, Slot};
use crate::llvm::tokens::{Token, Tokens};

/// LLVM's `lifetime.start` and `lifetime.end` markers.
#[derive(Default)]
pub struct Lifetimes<'a> {
    slots: HashMap<&'a str, usize>,
    markers: HashMap<BlockId, Vec<Marker>>,
    /// Whether a marker is on something other than a slot, and so could be on any.
    unclear: bool,
    /// Where each slot's lives end.
    ends: Vec<(usize, Site)>,
}

#[derive(Clone, Copy)]
enum Marker {
    Start(usize),
    End(usize),
}

impl<'a> Lifetimes<'a> {
    pub fn name_slot(&mut self, name: &'a str, slot: usize) {
        self.slots.insert(name, slot);
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.slots.get(name).copied()
    }

    /// Returns what the marker means for the source's variables.
    pub fn note(&mut self, site @ (block, _): Site, intrinsic: &str, line: Tokens<'a>) -> Option<Event> {
        let kind = intrinsic.strip_prefix("lifetime.")?;
        let slot =
            line.0.iter().find_map(|token| if let Token::Local(name) = token { self.slots.get(name) } else { None });
        let marker = if kind.starts_with("start") { Marker::Start } else { Marker::End };
        self.unclear |= slot.is_none();
        self.ends.extend(slot.filter(|_| kind.starts_with("end")).map(|&slot| (slot, site)));
        self.markers.entry(block).or_default().extend(slot.copied().map(marker));
        slot.copied().map(if kind.starts_with("start") { Event::Start } else { Event::End })
    }

    pub fn mark_moves(&self, function: &mut Function) {
        for &(slot, (block, end)) in &self.ends {
            let mut before = function.blocks[block].insts[..end].iter().enumerate();
            let last_read =
                before.rfind(|(_, inst)| !inst.op.is_pure() && !matches!(inst.op, Op::Store(_) | Op::MemFill(_)));
            if let Some((at, _)) = last_read.filter(|(_, inst)| matches!(inst.op, Op::MemCopy { .. })) {
                function.slots[slot].is_moved |= function.copies_of(slot).map(|(site, _)| site).eq([(block, at)]);
            }
        }
    }

    pub fn group_slots(&self, function: &mut Function) {
        if self.unclear || self.markers.is_empty() {
            return;
        }
        let alive_at_start = self.alive_at_starts(function);
        let meet = |a: usize, b: usize| match (&alive_at_start[a], &alive_at_start[b]) {
            (Some(with_a), Some(with_b)) => with_a.contains(b) || with_b.contains(a),
            _ => true,
        };
        let mut order: Vec<usize> = (0..function.slots.len()).collect();
        order.sort_by_key(|&slot| Reverse(function.slots[slot].size));
        let (mut groups, mut homes): (Vec<(Slot, Vec<usize>)>, _) = (Vec::new(), vec![0; order.len()]);
        for slot in order {
            let own = function.slots[slot];
            let fits = |(room, members): &(Slot, Vec<usize>)| {
                room.align >= own.align
                    && is_worth_sharing(*room, own)
                    && !members.iter().any(|&member| meet(member, slot))
            };
            homes[slot] = groups.iter().position(fits).unwrap_or_else(|| {
                groups.push((own, Vec::new()));
                groups.len() - 1
            });
            groups[homes[slot]].1.push(slot);
        }
        for (slot, home) in function.slots.iter_mut().zip(homes) {
            slot.group = (groups[home].1.len() > 1).then_some(home);
        }
    }

    /// For each slot, those that may be alive when it starts. `None` for one that never starts, and so always lives.
    fn alive_at_starts(&self, function: &Function) -> Vec<Option<BitSet>> {
        let cfg = Cfg::of(function);
        let mut at_start = vec![None; function.slots.len()];
        let mut on_exit = vec![BitSet::default(); function.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in &cfg.order {
                let mut alive = BitSet::default();
                cfg.predecessors[id].iter().for_each(|&from| alive.union(&on_exit[from]));
                for &marker in self.markers.get(&id).into_iter().flatten() {
                    match marker {
                        Marker::Start(slot) => {
                            at_start[slot].get_or_insert_with(BitSet::default).union(&alive);
                            alive.insert(slot);
                        }
                        Marker::End(slot) => alive.remove(slot),
                    }
                }
                changed |= alive != on_exit[id];
                on_exit[id] = alive;
            }
        }
        at_start
    }
}

/// A small local stays out of a large slot, which the 68000 keeps beyond its short displacements.
fn is_worth_sharing(room: Slot, own: Slot) -> bool {
    room.size <= 64 || own.size > 64
}
