//! Instructions of either CPU.

use petri_machine::{Computer, Disassembly};

/// The instruction that some bytes start with.
pub(crate) fn disassemble(computer: Computer, bytes: &[u8], address: u32) -> Disassembly {
    match computer {
        Computer::St => petri_st::disassemble(bytes, address),
        Computer::C64 => {
            petri_c64::disassemble(address as u16, [0, 1, 2].map(|at| bytes.get(at).copied().unwrap_or(0)))
        }
    }
}

/// Whether an instruction calls a subroutine.
pub fn is_call(instruction: &Disassembly) -> bool {
    instruction.text.starts_with("jsr") || instruction.text.starts_with("bsr")
}
