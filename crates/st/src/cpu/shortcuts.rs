//! Branches, and moves, sums and shifts in registers, which are most of what programs run.
//!
//! The crate copies every register before each instruction, in case it faults. These cannot while they are fetched from
//! plain memory, and run here in a third of the time. The vectors hold both ways to the same results.

use m68k::CpuCore;
use m68k::core::cpu::{CFLAG_SET, NFLAG_SET, VFLAG_SET};

use super::{Bus, Width};

const DBF: u16 = 0x51C8;
const BSR_CONDITION: u8 = 1;
/// In a register's number, and in an addressing mode with its register, this picks the address registers.
const ADDRESS: usize = 8;
const STACK_POINTER: usize = 15;
/// The top bit of a byte, a word and a long.
const SIGNS: [u32; 3] = [1 << 7, 1 << 15, 1 << 31];
const LONG: u32 = SIGNS[2];

/// The top four bits of an opcode.
mod group {
    pub const MOVE_BYTE: u16 = 1;
    pub const MOVE_LONG: u16 = 2;
    pub const MOVE_WORD: u16 = 3;
    /// `ADDQ`, `SUBQ` and `DBcc`.
    pub const QUICK: u16 = 5;
    pub const BRANCH: u16 = 6;
    pub const MOVEQ: u16 = 7;
    pub const OR: u16 = 8;
    pub const SUB: u16 = 9;
    pub const CMP_EOR: u16 = 11;
    pub const AND: u16 = 12;
    pub const ADD: u16 = 13;
    pub const SHIFT: u16 = 14;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Move,
    Add,
    Subtract,
    Compare,
    And,
    Or,
    ExclusiveOr,
}

/// Runs the next instruction if it is one of those, and tells whether it was. The prefetch queue must be full.
#[inline(always)]
pub fn run(core: &mut CpuCore, bus: &mut impl Bus) -> bool {
    let opcode = core.prefetch_queue[0];
    if !bus.is_plain(core.pc) {
        return false;
    }
    if opcode >> 12 == group::BRANCH || opcode & !7 == DBF {
        return branch(core, bus, opcode);
    }
    if opcode >> 12 == group::SHIFT {
        return shift(core, bus, opcode);
    }
    let Some((operation, sign, value, register)) = decode(core, opcode) else { return false };
    let idle = if register >= ADDRESS {
        // Address registers change whole, and leave the flags alone.
        let value = if sign == LONG { value } else { value as i16 as u32 };
        let (result, idle) = match operation {
            Operation::Move => (value, 0),
            Operation::Add => (core.dar[register].wrapping_add(value), 4),
            Operation::Subtract => (core.dar[register].wrapping_sub(value), 4),
            _ => return false,
        };
        core.dar[register] = result;
        idle
    } else {
        operate(core, operation, sign, value, register);
        match operation {
            _ if sign != LONG => 0,
            Operation::Move => 0,
            Operation::Compare => 2,
            _ => 4,
        }
    };
    core.ppc = core.pc;
    advance(core, bus);
    bus.idle(idle);
    true
}

/// The operation, the top bit of its size, its source's value and its target.
#[inline(always)]
fn decode(core: &CpuCore, opcode: u16) -> Option<(Operation, u32, u32, usize)> {
    use group::*;
    let (upper, mode, lower) = (usize::from(opcode >> 9 & 7), usize::from(opcode >> 6 & 7), usize::from(opcode & 15));
    if opcode >> 12 == MOVEQ && mode < 4 {
        return Some((Operation::Move, LONG, opcode as i8 as u32, upper));
    }
    // The other addressing modes reach memory.
    if opcode & 0x30 != 0 {
        return None;
    }
    let (source, is_data) = (core.dar[lower], lower < ADDRESS);
    let sum = |subtracts: bool| if subtracts { Operation::Subtract } else { Operation::Add };
    Some(match (opcode >> 12, mode) {
        (MOVE_BYTE, 0) if is_data => (Operation::Move, SIGNS[0], source, upper),
        (MOVE_LONG, 0 | 1) => (Operation::Move, LONG, source, upper + ADDRESS * mode),
        (MOVE_WORD, 0 | 1) => (Operation::Move, SIGNS[1], source, upper + ADDRESS * mode),
        (QUICK, 1 | 2 | 5 | 6) => (sum(mode > 3), SIGNS[mode & 3], (upper as u32 + 7) % 8 + 1, lower),
        (OR, 0..=2) if is_data => (Operation::Or, SIGNS[mode], source, upper),
        (AND, 0..=2) if is_data => (Operation::And, SIGNS[mode], source, upper),
        (CMP_EOR, 4..=6) if is_data => (Operation::ExclusiveOr, SIGNS[mode & 3], core.dar[upper], lower),
        (CMP_EOR, 0..=2) if is_data || mode > 0 => (Operation::Compare, SIGNS[mode], source, upper),
        (group @ (SUB | ADD), 0..=2) if is_data || mode > 0 => (sum(group == SUB), SIGNS[mode], source, upper),
        (group @ (SUB | ADD), 3 | 7) => (sum(group == SUB), SIGNS[1 + mode / 4], source, upper + ADDRESS),
        _ => return None,
    })
}

/// Works on the low part of a data register, up to the bit `sign`.
#[inline(always)]
fn operate(core: &mut CpuCore, operation: Operation, sign: u32, value: u32, register: usize) {
    let (old, mask) = (core.dar[register], sign | (sign - 1));
    let (result, carries, overflows) = match operation {
        Operation::Move => (value, 0, 0),
        Operation::And => (old & value, 0, 0),
        Operation::Or => (old | value, 0, 0),
        Operation::ExclusiveOr => (old ^ value, 0, 0),
        Operation::Add => {
            let sum = old.wrapping_add(value);
            (sum, old & value | (old | value) & !sum, (old ^ sum) & (value ^ sum))
        }
        Operation::Subtract | Operation::Compare => {
            let rest = old.wrapping_sub(value);
            (rest, value & rest | (value | rest) & !old, (old ^ value) & (old ^ rest))
        }
    };
    let flag = |bits: u32, set: u32| if bits & sign != 0 { set } else { 0 };
    (core.n_flag, core.not_z_flag) = (flag(result, NFLAG_SET), result & mask);
    (core.v_flag, core.c_flag) = (flag(overflows, VFLAG_SET), flag(carries, CFLAG_SET));
    if matches!(operation, Operation::Add | Operation::Subtract) {
        core.x_flag = core.c_flag;
    }
    if operation != Operation::Compare {
        core.dar[register] = old & !mask | result & mask;
    }
}

/// Shifts and rotations by a constant, but for `ASL` and those through the extend flag.
#[inline(always)]
fn shift(core: &mut CpuCore, bus: &mut impl Bus, opcode: u16) -> bool {
    const ARITHMETIC: u16 = 0;
    const LOGICAL: u16 = 1;
    const ROTATION: u16 = 3;
    let Some(&sign) = SIGNS.get(usize::from(opcode >> 6 & 3)) else { return false };
    let (count, kind, is_left) = (u32::from((opcode >> 9) + 7) % 8 + 1, opcode >> 3 & 7, opcode & 0x100 != 0);
    let (register, mask, bits) = (usize::from(opcode & 7), sign | (sign - 1), sign.trailing_zeros() + 1);
    let value = core.dar[register] & mask;
    let (result, carry) =
        if is_left { (value << count, value >> (bits - count)) } else { (value >> count, value >> (count - 1)) };
    let entering = match (kind, is_left) {
        (LOGICAL, _) => 0,
        (ARITHMETIC, false) => (value >> (bits - 1)).wrapping_neg() << (bits - count),
        (ROTATION, false) => value << (bits - count),
        (ROTATION, true) => value >> (bits - count),
        _ => return false,
    };
    operate(core, Operation::Move, sign, result | entering, register);
    core.c_flag = (carry & 1) * CFLAG_SET;
    if kind != ROTATION {
        core.x_flag = core.c_flag;
    }
    core.ppc = core.pc;
    advance(core, bus);
    bus.idle(2 * count + if sign == LONG { 4 } else { 2 });
    true
}

#[inline(always)]
fn branch(core: &mut CpuCore, bus: &mut impl Bus, opcode: u16) -> bool {
    let (counts, condition, counter) =
        (opcode >> 12 == group::QUICK, (opcode >> 8 & 15) as u8, usize::from(opcode & 7));
    let is_long = counts || opcode as u8 == 0;
    let offset = if is_long { core.prefetch_queue[1] as i16 } else { (opcode as i8).into() };
    let target = core.pc.wrapping_add(2).wrapping_add_signed(offset.into());
    let (calls, stack) = (!counts && condition == BSR_CONDITION, core.dar[STACK_POINTER].wrapping_sub(4));
    let is_special =
        if counts { core.dar[counter] as u16 == 0 } else { calls && (stack & 1 != 0 || !bus.is_plain(stack)) };
    if is_special || target & 1 != 0 || !bus.is_plain(target) {
        return false;
    }
    core.ppc = core.pc;
    if counts || calls || core.test_condition(condition) {
        core.dar[counter] -= u32::from(counts);
        bus.idle(2);
        if calls {
            let next = core.pc.wrapping_add(if is_long { 4 } else { 2 });
            _ = bus.write(stack, Width::Word, (next >> 16) as u16);
            _ = bus.write(stack + 2, Width::Word, next as u16);
            core.dar[STACK_POINTER] = stack;
        }
        core.pc = target;
        core.prefetch_queue = [fetch(bus, target), fetch(bus, target.wrapping_add(2))];
    } else {
        bus.idle(4);
        (0..=u8::from(is_long)).for_each(|_| advance(core, bus));
    }
    true
}

/// Moves on by a word, and refills the prefetch queue.
#[inline(always)]
fn advance(core: &mut CpuCore, bus: &mut impl Bus) {
    core.prefetch_queue = [core.prefetch_queue[1], fetch(bus, core.pc.wrapping_add(4))];
    core.pc = core.pc.wrapping_add(2);
}

#[inline(always)]
fn fetch(bus: &mut impl Bus, address: u32) -> u16 {
    bus.read(address, Width::Word).unwrap_or_default()
}
