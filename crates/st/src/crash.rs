//! Words for the ways in which a guest can fail.

use crate::cpu::{Fault, vector};

const GEMDOS_TRAP: u32 = 1;
const GEM_TRAP: u32 = 2;
const BIOS_TRAP: u32 = 13;
const XBIOS_TRAP: u32 = 14;
const AES: u16 = 200;
const VDI: u16 = 115;

const LACKED: &str = "which Petri's firmware does not have; it runs plain TOS programs";

/// The calls of TOS that the firmware lacks.
const CALL_NAMES: &[(u32, u16, &str)] = &[
    (GEMDOS_TRAP, 0x03, "Cauxin"),
    (GEMDOS_TRAP, 0x14, "Maddalt"),
    (GEMDOS_TRAP, 0x4B, "Pexec"),
    (GEMDOS_TRAP, 0x5C, "Flock"),
    (BIOS_TRAP, 0, "Getmpb"),
    (BIOS_TRAP, 4, "Rwabs"),
    (BIOS_TRAP, 7, "Getbpb"),
    (XBIOS_TRAP, 1, "Ssbrk"),
    (XBIOS_TRAP, 8, "Floprd"),
    (XBIOS_TRAP, 9, "Flopwr"),
    (XBIOS_TRAP, 10, "Flopfmt"),
    (XBIOS_TRAP, 15, "Rsconf"),
    (XBIOS_TRAP, 18, "Protobt"),
    (XBIOS_TRAP, 19, "Flopver"),
    (XBIOS_TRAP, 20, "Scrdmp"),
    (XBIOS_TRAP, 33, "Setprt"),
    (XBIOS_TRAP, 36, "Prtblk"),
    (XBIOS_TRAP, 39, "Puntaes"),
    (XBIOS_TRAP, 41, "Floprate"),
    (XBIOS_TRAP, 42, "DMAread"),
    (XBIOS_TRAP, 43, "DMAwrite"),
    (XBIOS_TRAP, 44, "Bconmap"),
    (XBIOS_TRAP, 46, "NVMaccess"),
];

/// An exception that the guest has no handler for, raised by an instruction with this opcode.
pub fn describe_exception(number: u8, opcode: u16, fault: Option<Fault>) -> String {
    match (number, fault) {
        (vector::BUS_ERROR | vector::ADDRESS_ERROR, Some(fault)) => fault.to_string(),
        (vector::ILLEGAL_INSTRUCTION | vector::LINE_F, _) => format!("illegal instruction ${opcode:04X}"),
        (vector::DIVISION_BY_ZERO, _) => "division by zero".into(),
        (vector::CHK, _) => "CHK found a value out of bounds".into(),
        (vector::TRAPV, _) => "TRAPV found an overflow".into(),
        (vector::PRIVILEGE_VIOLATION, _) => format!("privilege violation: instruction ${opcode:04X} in user mode"),
        (vector::TRACE, _) => "trace exception with no handler".into(),
        (vector::LINE_A, _) => format!("the program needs Line-A graphics (call ${opcode:04X}), {LACKED}"),
        (vector::TRAP_0..=vector::TRAP_15, _) => format!("TRAP #{} with no handler", number - vector::TRAP_0),
        _ => format!("interrupt through vector {number} with no handler"),
    }
}

/// Whether an instruction raises this exception, as opposed to a chip.
pub fn is_synchronous(number: u8) -> bool {
    matches!(number, ..vector::SPURIOUS | vector::TRAP_0..=vector::TRAP_15)
}

pub fn describe_call(trap: u32, function: u16) -> String {
    let system = match (trap, function) {
        (GEM_TRAP, AES) => return format!("the program needs GEM (an AES call), {LACKED}"),
        (GEM_TRAP, VDI) => return format!("the program needs GEM (a VDI call), {LACKED}"),
        (GEM_TRAP, _) => return format!("the program needs GEM (call {function}), {LACKED}"),
        (GEMDOS_TRAP, _) => "GEMDOS",
        (BIOS_TRAP, _) => "BIOS",
        _ => "XBIOS",
    };
    let name = CALL_NAMES.iter().find(|&&(in_trap, number, _)| (in_trap, number) == (trap, function));
    let name = name.map(|(_, _, name)| format!("{name}, ")).unwrap_or_default();
    format!("the program needs {system} call {function} ({name}${function:02X}), {LACKED}")
}
