//! Makes one fill of what `[[0; 40]; 25]` becomes: a loop that fills each row of a local, and a copy of that.

use super::areas::routine;
use super::loops::Shape;
use super::{Context, Snapshot};
use crate::ir::{Address, Base, Exit, Function, Inst, Module, Operand, Site};

fn is_call_of(module: &Module, inst: &Inst, name: &str) -> bool {
    routine(inst, &module.symbols).is_some_and(|(called, _)| called == name)
}

pub fn join_fills(function: &mut Function, context: &mut Context) {
    if !function.insts().any(|inst| is_call_of(context.module, inst, "petri_fill")) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, homes) = (snapshot.ranges(), function.defining_blocks());
    for shape in Shape::all(&snapshot, &ranges, &homes).filter(|shape| snapshot.loops.is_innermost(shape.index)) {
        join_rows(&shape, function, context.module);
    }
    super::simplify::simplify(function, context);
    // A callee reaches a lent slot by itself.
    let is_own = |slot: &usize| context.module.lent.values().all(|lent| *lent != (context.symbol, *slot));
    (0..function.slots.len()).filter(is_own).for_each(|slot| _ = fill_copies(function, context.module, slot));
}

fn join_rows(shape: &Shape, function: &mut Function, module: &Module) -> Option<()> {
    let original = &shape.snapshot.function;
    let insts = shape.own_blocks().flat_map(|block| original.blocks[block].insts.iter().map(move |inst| (block, inst)));
    let &[(block, fill)] = insts.filter(|(_, inst)| !inst.op.is_pure()).collect::<Vec<_>>().as_slice() else {
        return None;
    };
    let &[callee, to, byte, size] = fill.args.as_slice() else { return None };
    let end =
        shape.countdown(function).filter(|end| shape.exits() == 1 && shape.snapshot.cfg.dominates(block, end.block))?;
    (is_call_of(module, fill, "petri_fill") && !shape.is_inside(byte) && !shape.is_used_later()).then_some(())?;
    let rows = shape.progression(function, to).filter(|rows| rows.fixed_step() == size.signed_number())?;
    let whole = size.like(size.signed_number()? * (end.last_round.as_constant()?.number()? as i128 + 1));
    let mut b = function.build(shape.preheader);
    let args = vec![callee, rows.start.build(&mut b), byte, whole];
    b.insts.push(Inst { args, ..fill.clone() });
    function.blocks[shape.preheader].exit = Exit::Jump(original.blocks[end.block].exit.edges()[end.exit].clone());
    Some(())
}

/// If a slot is only filled with a constant and copied from, each copy can be a fill.
fn fill_copies(function: &mut Function, module: &Module, slot: usize) -> Option<()> {
    let is_slot = |it: &Operand| matches!(it, Operand::Address(Address { base: Base::Slot(own), .. }) if *own == slot);
    let users = function.sites().filter(|(_, inst)| inst.args.iter().any(is_slot));
    let (fills, copies): (Vec<_>, Vec<_>) = users.partition(|(_, inst)| is_call_of(module, inst, "petri_fill"));
    let &[(site, fill)] = fills.as_slice() else { return None };
    let is_whole = matches!(fill.args[1], Operand::Address(Address { offset: 0, .. }))
        && fill.args[3].number() == Some(function.slots[slot].size.into());
    let only_reads = |(_, inst): &(Site, &Inst)| is_call_of(module, inst, "petri_copy") && !is_slot(&inst.args[1]);
    let leaves = function.blocks.iter().any(|block| block.exit.operands().any(is_slot));
    (is_whole && fill.args[2].is_constant() && !leaves && copies.iter().all(only_reads)).then_some(())?;
    let (fill, copies): (Inst, Vec<Site>) = (fill.clone(), copies.into_iter().map(|(site, _)| site).collect());
    for (block, position) in copies {
        let copy = &mut function.blocks[block].insts[position];
        let name = module.symbols.name(copy.direct_callee()?).replace("copy", "fill");
        let callee = Operand::address(Base::Symbol(module.symbols.find(&name)?), copy.args[0].bits());
        *copy =
            Inst { args: vec![callee, copy.args[1], fill.args[2], copy.args[3]], place: copy.place, ..fill.clone() };
    }
    function.blocks[site.0].insts.remove(site.1);
    function.slots[slot].size = 0;
    Some(())
}
