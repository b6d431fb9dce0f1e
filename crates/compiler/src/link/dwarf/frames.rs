//! Where each instruction has its function's return address.

use gimli::Register;
use gimli::write::{Address, CallFrameInstruction as Rule, CommonInformationEntry, FrameDescriptionEntry};

use super::{ENCODING, Rows};
use crate::Target;

/// DWARF's numbers for the stack pointer and the program counter: gcc's, and llvm-mos's.
fn registers(target: Target) -> [Register; 2] {
    if target == Target::St { [15, 24] } else { [4, 5] }.map(Register)
}

/// From the stack pointer on entry to the end of the return address. The 6502's points below the top, within page 1.
fn entry_offset(target: Target) -> i32 {
    if target == Target::St { 4 } else { 0x103 }
}

pub fn common(target: Target) -> CommonInformationEntry {
    let [stack, counter] = registers(target);
    let mut common = CommonInformationEntry::new(gimli::Encoding { version: 1, ..ENCODING }, 1, -1, counter);
    common.add_instruction(Rule::Cfa(stack, entry_offset(target)));
    common.add_instruction(Rule::Offset(counter, -i32::from(target.pointer_bits() / 8)));
    common
}

pub fn describe(target: Target, saved: u16, rows: &Rows) -> FrameDescriptionEntry {
    let start = rows[0].0.start;
    let mut entry = FrameDescriptionEntry::new(Address::Constant(start.into()), rows[rows.len() - 1].0.end - start);
    let mut depth = 0;
    for (span, mark) in rows {
        let (offset, before) = (span.start - start, std::mem::replace(&mut depth, mark.depth));
        if before != depth {
            entry.add_instruction(offset, Rule::CfaOffset(entry_offset(target) + depth as i32));
        }
        // `movem` pushes the highest register first.
        let registers = (0..16).rev().filter(|register| saved >> register & 1 == 1 && (before == 0) != (depth == 0));
        for (register, below) in registers.map(Register).zip(2..) {
            entry.add_instruction(
                offset,
                if depth == 0 { Rule::Restore(register) } else { Rule::Offset(register, -4 * below) },
            );
        }
    }
    entry
}
