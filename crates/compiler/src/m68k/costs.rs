//! What a variable costs in a data register, an address register and the frame, and what an instruction does.

use petri_assembler::M68000;
use petri_assembler::m68000::{Mnemonic, Operand, Size};

use super::is_scratch;
use crate::codegen::{Arg, BitSet, Carry, Costs, Inst, Machine, Op};

/// Saving and restoring a register with `movem`.
const SAVE_CYCLES: f32 = 16.0;
/// More than any location that can be used costs.
const NEVER: f32 = 1e6;

/// How many cycles a byte of code is worth.
pub const BYTE_CYCLES: f32 = 2.0;

/// The size of an instruction, if what it names is near.
pub fn bytes(instruction: &M68000) -> u32 {
    use Mnemonic::*;
    let extension = |operand: &Operand| match (operand, instruction.mnemonic) {
        (Operand::Immediate(_), Moveq | Addq | Subq | Lsl | Lsr | Asr | Rol | Ror | Roxr) => 0,
        (Operand::Immediate(_), _) if instruction.size == Some(Size::Long) => 4,
        (Operand::Absolute(_), Bsr | Bra | Branch(_)) => 2,
        (Operand::Absolute(_), _) => 4,
        (Operand::Register(_) | Operand::Indirect(_) | Operand::PostIncrement(_) | Operand::PreDecrement(_), _) => 0,
        _ => 2,
    };
    2 + instruction.operands.iter().map(extension).sum::<u32>()
}

/// The cycles that an instruction spends on the bus, which for most is all of them.
pub fn cycles(instruction: &M68000) -> u32 {
    let access = if instruction.size == Some(Size::Long) { 8 } else { 4 };
    let cycles = |(position, operand): (usize, &Operand)| match operand {
        Operand::Register(_) | Operand::Immediate(_) => 0,
        Operand::List(registers) => access * registers.count_ones(),
        _ if instruction.mnemonic == Mnemonic::Lea => 0,
        _ if position == 0 || matches!(instruction.mnemonic, Mnemonic::Move | Mnemonic::Cmp) => access,
        _ => 2 * access,
    };
    2 * bytes(instruction) + instruction.operands.iter().enumerate().map(cycles).sum::<u32>()
}

pub struct Registers {
    /// Kept free for the emitter.
    pub reserved: BitSet,
    /// Whether the function has to restore its caller's registers.
    pub returns: bool,
}

impl Machine for Registers {
    fn weigh(&self, inst: &Inst, report: &mut dyn FnMut(usize, Costs)) {
        let mut weigh = |arg: &Arg, data: f32, address: f32, memory: f32| {
            arg.variable().into_iter().for_each(|variable| report(variable, Costs { data, address, memory }));
        };
        let in_frame = if inst.bits == 32 { 12.0 } else { 8.0 };
        for (position, arg) in inst.args().enumerate() {
            if let Some(memory) = arg.memory() {
                memory.base.iter().for_each(|base| weigh(base, 6.0, 0.0, 16.0));
                memory.index.iter().for_each(|index| weigh(index, 0.0, 0.0, 12.0));
            }
            let is_target = position >= inst.sources.len();
            let as_address = match inst.op {
                Op::Entry | Op::ParallelMove | Op::Call(_) | Op::Return | Op::Barrier => 0.0,
                _ if inst.bits == 8 => {
                    if is_target {
                        NEVER
                    } else {
                        4.0
                    }
                }
                Op::Move => 0.0,
                Op::AddWord if position == 1 => 0.0,
                Op::AddWord => {
                    weigh(arg, 4.0, 0.0, in_frame);
                    continue;
                }
                Op::Add(carry) | Op::Sub(carry) if carry == Carry::default() => {
                    if is_target && inst.bits == 16 {
                        4.0
                    } else {
                        0.1
                    }
                }
                Op::Branch { .. } if inst.sources[1].number().is_some_and(|number| matches!(number as i16, 0 | -1)) => {
                    16.0
                }
                Op::Branch { .. } => {
                    if inst.bits == 32 {
                        0.0
                    } else {
                        2.0
                    }
                }
                Op::Extend { from: 16, signed } if signed || !is_target => 0.0,
                _ => 5.0,
            };
            weigh(arg, 0.0, as_address, if is_target { in_frame + 2.0 } else { in_frame });
        }
    }

    fn move_cycles(&self) -> f32 {
        4.0
    }

    fn candidates(&self, _: &BitSet, _: bool) -> Vec<usize> {
        (0..15).collect()
    }

    fn cost(&self, cell: usize, costs: Costs, used: &BitSet) -> Option<f32> {
        let saving = if is_scratch(cell) || used.contains(cell) || !self.returns { 0.0 } else { SAVE_CYCLES };
        (!self.reserved.contains(cell)).then_some(saving + if cell < 8 { costs.data } else { costs.address })
    }

    /// The frame also takes setting up, and longer instructions.
    fn spill_cost(&self, costs: Costs) -> Option<f32> {
        Some(costs.memory + SAVE_CYCLES)
    }
}
