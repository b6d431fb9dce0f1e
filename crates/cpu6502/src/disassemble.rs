//! Instructions as text.

use mos6502::instruction::{AddressingMode as Mode, Instruction};
use petri_machine::Disassembly;

use super::opcodes::{Operation, decode};

/// The instruction whose bytes start at `address`.
pub fn disassemble(address: u16, bytes: [u8; 3]) -> Disassembly {
    let opcode = decode(bytes[0]);
    let byte = bytes[1];
    let word = u16::from_le_bytes([byte, bytes[2]]);
    let branch = address.wrapping_add(2).wrapping_add_signed(i16::from(byte as i8));
    let (operand, target) = match opcode.mode {
        Mode::Immediate => (format!(" #${byte:02X}"), None),
        Mode::ZeroPage => (format!(" ${byte:02X}"), Some(byte.into())),
        Mode::ZeroPageX => (format!(" ${byte:02X},x"), Some(byte.into())),
        Mode::ZeroPageY => (format!(" ${byte:02X},y"), Some(byte.into())),
        Mode::IndexedIndirectX => (format!(" (${byte:02X},x)"), Some(byte.into())),
        Mode::IndirectIndexedY => (format!(" (${byte:02X}),y"), Some(byte.into())),
        Mode::Absolute => (format!(" ${word:04X}"), Some(word)),
        Mode::AbsoluteX => (format!(" ${word:04X},x"), Some(word)),
        Mode::AbsoluteY => (format!(" ${word:04X},y"), Some(word)),
        Mode::BuggyIndirect => (format!(" (${word:04X})"), Some(word)),
        Mode::Relative => (format!(" ${branch:04X}"), Some(branch)),
        _ => (String::new(), None),
    };
    Disassembly {
        text: mnemonic(opcode.operation) + &operand,
        length: 1 + u32::from(opcode.mode.extra_bytes()),
        target: target.map(u32::from),
    }
}

fn mnemonic(operation: Operation) -> String {
    let name = match operation {
        Operation::Stable(Instruction::USBC) => "SBC".to_owned(),
        Operation::Stable(Instruction::XAA) => "ANE".to_owned(),
        Operation::Stable(instruction) => format!("{instruction:?}"),
        unstable => format!("{unstable:?}"),
    };
    // The table tells its NOPs apart by a suffix.
    name[..3].to_lowercase()
}
