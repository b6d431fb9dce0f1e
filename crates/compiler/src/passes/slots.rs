//! Makes values of the slots that need no address, and one slot of those that are never alive together.

use std::collections::{BTreeSet, HashMap};

use super::simplify::to_fixed_point;
use super::{Context, Cpu, Scope};
use crate::analysis::Cfg;
use crate::bit_set::BitSet;
use crate::ir::{Address, Base, Builder, Function, Inst, Operand, Shift, Slot, Symbol, pieces};

/// More pieces than this would not stay in registers or in the zero page.
const MOST_PIECES: usize = 16;

/// LLVM leaves a slot alone if a panic might show it, or if it is copied in a way that has been written out since.
pub fn promote_slots(function: &mut Function, context: &mut Context) {
    promote(function, context.cpu, |_| true);
}

/// A plain load or store of a slot: the slot, the offset, the size, and whether it is of a variable.
fn access(inst: &Inst) -> Option<(usize, u32, u32, bool)> {
    let (address, bytes) = inst.address().filter(|_| inst.op.is_plain_access())?;
    let (slot, offset) = address.in_slot()?;
    Some((slot, offset.try_into().ok()?, bytes.into(), !inst.results.is_empty() || !inst.args[0].is_constant()))
}

/// Where its loads and stores cut a slot, or as many bytes of it. Each piece has its offset and its size.
pub fn cut(function: &Function, slot: usize, cpu: &Cpu) -> Vec<(u32, u8)> {
    let accesses = function.insts().filter_map(access).filter(|it| it.0 == slot && (it.3 || cpu.indexes_for_free));
    let ends: BTreeSet<u32> =
        accesses.flat_map(|(_, start, size, _)| [start, start + size]).chain([0, function.slots[slot].size]).collect();
    let parts = ends.iter().zip(ends.iter().skip(1));
    parts
        .flat_map(|(&start, &end)| pieces(end - start, 8).into_iter().map(move |(at, size)| (start + at, size)))
        .collect()
}

fn promote(function: &mut Function, cpu: &Cpu, is_own: impl Fn(usize) -> bool) {
    // For each slot, how often it is named: at all, to be written, and by a load or a store.
    let mut counts = vec![[0; 3]; function.slots.len()];
    function.named_slots().for_each(|slot| counts[slot][0] += 1);
    for inst in function.insts().filter(|inst| inst.op.is_plain_access()) {
        inst.target().and_then(|it| it.in_slot()).into_iter().for_each(|(slot, _)| counts[slot][1] += 1);
        access(inst)
            .filter(|it| it.1 + it.2 <= function.slots[it.0].size)
            .into_iter()
            .for_each(|it| counts[it.0][2] += 1);
    }
    for (slot, [all, writes, accesses]) in
        counts.into_iter().enumerate().filter(|(slot, it)| it[0] > 0 && is_own(*slot))
    {
        if writes == all {
            let is_dead = |inst: &Inst| inst.target().and_then(|it| it.in_slot()).is_some_and(|it| it.0 == slot);
            function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !is_dead(inst)));
        } else if accesses < all || replace(function, slot, cpu).is_none() {
            continue;
        }
        function.locals.lose(slot);
    }
}

fn replace(function: &mut Function, slot: usize, cpu: &Cpu) -> Option<()> {
    let own = |inst: &Inst| access(inst).filter(|it| it.0 == slot);
    let mut pieces = cut(function, slot, cpu);
    let covers =
        |&(_, start, size, _): &(usize, u32, u32, bool), &(at, _): &(u32, u8)| (start..start + size).contains(&at);
    pieces.retain(|piece| {
        function.insts().filter(|it| !it.results.is_empty()).filter_map(own).any(|it| covers(&it, piece))
    });
    // The 68000 takes as long to put a number together as to load it.
    let fits = |it: (usize, u32, u32, bool)| {
        let is_whole = |&(at, size): &(u32, u8)| {
            !covers(&it, &(at, size)) && (it.1 < at || it.1 >= at + u32::from(size))
                || at >= it.1 && at + u32::from(size) <= it.1 + it.2
        };
        pieces.iter().all(is_whole)
            && (cpu.indexes_for_free
                || !it.3
                || pieces.iter().all(|piece| !covers(&it, piece) || u32::from(piece.1) == it.2))
    };
    if pieces.len() > MOST_PIECES || !function.insts().filter_map(own).all(fits) {
        return None;
    }
    let within = |it| (0..pieces.len()).filter(|&piece| covers(&it, &pieces[piece])).collect::<Vec<_>>();
    let cfg = Cfg::of(function);
    let (mut live, mut changed) = (vec![BitSet::default(); function.blocks.len()], true);
    while std::mem::take(&mut changed) {
        for &id in cfg.order.iter().rev() {
            let mut wanted = BitSet::default();
            cfg.successors[id].iter().for_each(|&next| wanted.union(&live[next]));
            for (inst, it) in function.blocks[id].insts.iter().rev().filter_map(|inst| Some((inst, own(inst)?))) {
                within(it).into_iter().for_each(|piece| {
                    if inst.results.is_empty() { wanted.remove(piece) } else { wanted.insert(piece) }
                });
            }
            changed |= std::mem::replace(&mut live[id], wanted) != live[id];
        }
    }
    for &id in &cfg.order {
        let block = &mut function.blocks[id];
        let mut now: Vec<Operand> = pieces.iter().map(|piece| Operand::Undefined(8 * piece.1)).collect();
        for piece in live[id].iter().filter(|_| id != 0) {
            block.params.push(function.values.fresh(now[piece].bits()));
            now[piece] = block.params[block.params.len() - 1].into();
        }
        for inst in std::mem::take(&mut block.insts) {
            let Some(it @ (_, start, size, _)) = own(&inst) else {
                block.insts.push(inst);
                continue;
            };
            let (mut b, mut whole) =
                (Builder::new(&mut function.values, &mut block.insts).at(inst.place), Operand::int(8 * size as u8, 0));
            for piece in within(it) {
                let (below, bytes) = (pieces[piece].0 - start, pieces[piece].1);
                let shift = 8 * if cpu.target.is_big_endian() { size - below - u32::from(bytes) } else { below } as u8;
                if inst.results.is_empty() {
                    let moved = b.shift(Shift::Right, inst.args[0], shift);
                    now[piece] = b.resize(moved, 8 * bytes);
                } else {
                    let wide = b.resize(now[piece], whole.bits());
                    let moved = b.shift(Shift::Left, wide, shift);
                    whole = b.or(moved, whole);
                }
            }
            block.insts.extend(inst.results.first().map(|&result| Inst::copy(result, whole)));
        }
        block
            .exit
            .edges_mut()
            .iter_mut()
            .for_each(|edge| edge.args.extend(live[edge.to].iter().map(|piece| now[piece])));
    }
    Some(())
}

/// Drops the slots that are no longer used, too.
pub fn share_slots(scope: &mut Scope) {
    let mut renamed: HashMap<Symbol, Symbol> = HashMap::new();
    for &symbol in scope.functions {
        let lent =
            Vec::from_iter(scope.module.lent.iter().filter(|(_, it)| it.0 == symbol).map(|(&name, it)| (name, it.1)));
        let mut function = std::mem::take(scope.function(symbol));
        to_fixed_point(&mut function);
        promote(&mut function, scope.cpu, |slot| lent.iter().all(|it| it.1 != slot));
        // A debugger could not tell which of two arrays is in a slot, and so whether it has been rearranged.
        for (_, slot) in lent.iter().filter(|(name, _)| scope.module.columns.iter().any(|it| it.0 == *name)) {
            function.slots[*slot].group = None;
        }
        let (mut slots, mut homes): (Vec<Slot>, _) = (Vec::new(), vec![None; function.slots.len()]);
        for old in function.named_slots().chain(lent.iter().map(|it| it.1)).collect::<BTreeSet<_>>() {
            let own = function.slots[old];
            let home = slots.iter().position(|it| it.group.is_some() && it.group == own.group).unwrap_or(slots.len());
            slots.resize(slots.len().max(home + 1), own);
            (slots[home].size, slots[home].align) = (slots[home].size.max(own.size), slots[home].align.max(own.align));
            homes[old] = Some(home);
        }
        function.slots = slots;
        for operand in
            function.blocks.iter_mut().flat_map(|block| block.operands_mut()).chain(function.locals.operands_mut())
        {
            if let Operand::Address(address @ Address { base: Base::Slot(slot), .. }) = *operand {
                *operand = homes[slot].map_or(Operand::Undefined(address.bits), |home| {
                    Operand::Address(Address { base: Base::Slot(home), ..address })
                });
            }
        }
        *scope.function(symbol) = function;
        // One slot has one name, so that two names are never the same memory.
        lent.iter().for_each(|(name, _)| _ = scope.module.lent.remove(name));
        for &(name, slot) in &lent {
            let first = lent.iter().find(|it| homes[it.1] == homes[slot]).map_or(name, |it| it.0);
            scope.module.lent.extend(homes[slot].map(|home| (first, (symbol, home))));
            renamed.insert(name, first);
        }
    }
    for operand in scope.module.functions.values_mut().flat_map(Function::operands_mut) {
        if let Operand::Address(Address { base: Base::Symbol(name), .. }) = operand {
            *name = *renamed.get(name).unwrap_or(name);
        }
    }
}
