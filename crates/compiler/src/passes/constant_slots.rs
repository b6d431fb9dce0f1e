//! Makes a table of a local that only ever holds constants, as the array of `for (dx, dy) in [(0, 1), (1, 0)]` does.

use std::collections::HashSet;

use super::Context;
use super::areas::routine;
use crate::ir::{Access, Address, Base, Function, Inst, Module, Op, Operand, Static, Value};

/// A larger one is mostly zeros, which would make the file longer than its stores do.
const LARGEST: u32 = 256;

pub fn make_tables(function: &mut Function, context: &mut Context) {
    for slot in 0..function.slots.len() {
        let (size, align) = (function.slots[slot].size, function.slots[slot].align);
        let is_lent = context.module.lent.values().any(|lent| *lent == (context.symbol, slot));
        if is_lent || !(1..=LARGEST).contains(&size) || align > 2 {
            continue;
        }
        let Some(bytes) = contents(function, slot, context.target.is_big_endian()) else { continue };
        if !is_only_read(function, context.module, slot) {
            continue;
        }
        let table = context.module.symbols.private("table of constants");
        context.module.statics.insert(table, Static { size, bytes, align, constant: true, ..Static::default() });
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| stored(inst, slot).is_none()));
        let redirect = |operand: &mut Operand| match operand {
            Operand::Address(Address { base, .. }) if *base == Base::Slot(slot) => *base = Base::Symbol(table),
            _ => {}
        };
        function.operands_mut().for_each(redirect);
        function.locals.operands_mut().for_each(redirect);
        function.slots[slot].size = 0;
    }
}

/// What an instruction stores at a fixed place in a slot, and that place.
fn stored(inst: &Inst, slot: usize) -> Option<(Operand, i32)> {
    match (&inst.op, inst.args.as_slice()) {
        (Op::Store(Access { volatile: false, .. }), &[value, Operand::Address(Address { base, offset, .. })]) => {
            (base == Base::Slot(slot)).then_some((value, offset))
        }
        _ => None,
    }
}

/// The slot's bytes, if its stores agree on them. A byte that is read before its store may be anything.
fn contents(function: &Function, slot: usize, is_big_endian: bool) -> Option<Vec<u8>> {
    let mut bytes = vec![None; function.slots[slot].size as usize];
    for (value, offset) in function.insts().filter_map(|inst| stored(inst, slot)) {
        let mut new = value.number()?.to_le_bytes()[..usize::from(value.bits() / 8)].to_vec();
        if is_big_endian {
            new.reverse();
        }
        let old = bytes.get_mut(usize::try_from(offset).ok()?..)?.get_mut(..new.len())?;
        old.iter_mut().zip(new).all(|(old, new)| *old.get_or_insert(new) == new).then_some(())?;
    }
    bytes.iter().any(Option::is_some).then(|| bytes.iter().map(|byte| byte.unwrap_or(0)).collect())
}

/// Whether all that is made of the slot's address only leads to reading it, but for those stores.
fn is_only_read(function: &Function, module: &Module, slot: usize) -> bool {
    let mut pointers: HashSet<Value> = HashSet::new();
    let points = |pointers: &HashSet<Value>, operand: &Operand| match operand {
        Operand::Value(value) => pointers.contains(value),
        _ => matches!(operand, Operand::Address(Address { base, .. }) if *base == Base::Slot(slot)),
    };
    loop {
        let known = pointers.len();
        for block in &function.blocks {
            for inst in &block.insts {
                let has = |args: &[Operand]| args.iter().any(|arg| points(&pointers, arg));
                match inst.op {
                    Op::Load(Access { volatile: false, .. }) | Op::Compare(_) => {}
                    _ if !has(&inst.args) || stored(inst, slot).is_some() => {}
                    _ if inst.op.is_pure() => pointers.extend(&inst.results),
                    _ if routine(inst, &module.symbols).is_some_and(|(name, _)| name != "petri_fill")
                        && !has(&[inst.args[1], inst.args[3]]) => {}
                    _ => return false,
                }
            }
            for edge in block.exit.edges() {
                let passed = function.blocks[edge.to].params.iter().zip(&edge.args);
                let passed: Vec<Value> = passed.filter(|(_, arg)| points(&pointers, arg)).map(|it| *it.0).collect();
                pointers.extend(passed);
            }
            if block.exit.edges().is_empty() && block.exit.args().iter().any(|arg| points(&pointers, arg)) {
                return false;
            }
        }
        if pointers.len() == known {
            return true;
        }
    }
}
