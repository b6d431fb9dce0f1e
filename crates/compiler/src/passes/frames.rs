//! Aligns the slots of frames that live on a stack.

use super::Context;
use crate::Target;
use crate::ir::{Address, Base, Builder, Function, Inst, Op, Operand};

/// The 68000's stack is only even. A slot that asks for more, and whose address the program can see, gets spare bytes
/// and an address that is rounded up at run time. The 6502's frames are placed by `mos6502::frames`.
pub fn align_slots(function: &mut Function, context: &mut Context) {
    if context.target != Target::St {
        return;
    }
    let visible = visible_slots(function);
    let mut prologue = Vec::new();
    let mut addresses = vec![None; function.slots.len()];
    for (index, slot) in function.slots.iter_mut().enumerate().filter(|(index, slot)| slot.align > 2 && visible[*index])
    {
        let mut b = Builder::new(&mut function.values, &mut prologue);
        let last = b.add_int(Operand::address(Base::Slot(index), 32), i128::from(slot.align) - 2);
        addresses[index] = Some(b.and_int(last, !u128::from(slot.align - 1)));
        slot.size += slot.align - 2;
    }
    function.relocate_slots(&addresses);
    function.blocks[0].insts.splice(0..0, prologue);
}

/// The slots whose address is used for more than loading and storing there.
fn visible_slots(function: &Function) -> Vec<bool> {
    let mut visible = vec![false; function.slots.len()];
    let passed_on = |inst: &Inst| match inst.op {
        Op::Load(_) => 0,
        Op::Store(_) => 1,
        _ => inst.args.len(),
    };
    let in_insts = function.insts().flat_map(|inst| &inst.args[..passed_on(inst)]);
    for operand in in_insts.chain(function.blocks.iter().flat_map(|block| block.exit.operands())) {
        if let Operand::Address(Address { base: Base::Slot(slot), .. }) = operand {
            visible[*slot] = true;
        }
    }
    visible
}
