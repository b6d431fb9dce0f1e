//! What a variable costs in a data register, an address register and the frame.

use super::is_scratch;
use crate::codegen::{Arg, BitSet, Carry, Costs, Inst, Machine, Op};

/// Saving and restoring a register with `movem`.
const SAVE_CYCLES: f32 = 16.0;
/// More than any location that can be used costs.
const NEVER: f32 = 1e6;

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
