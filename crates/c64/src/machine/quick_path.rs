//! The quick path: with our firmware at both ends, the bytes of a file skip the serial bus's wires.
//!
//! Commands and each message's last byte still go by wire. So the wires and the drive are always as they are between
//! two bytes of a slow transfer, and a program may do any part of one by itself.

use super::C64;
use crate::system::{BYTE_OUT, IS_LAST, RECEIVE_BYTE, SEND_BYTE};

impl C64 {
    /// At an entry of our KERNAL: does the routine's work and returns from it, if it is one of the two and may.
    #[inline(always)]
    pub(super) fn take_quick_path(&mut self) {
        let (Some(drive), ram) = (&mut self.bus.drive, self.bus.memory.ram()) else { return };
        match self.cpu.pc {
            SEND_BYTE if ram[IS_LAST] & 0x80 == 0 && drive.put_quickly(ram[BYTE_OUT], self.bus.clock) => {}
            RECEIVE_BYTE => {
                let Some(byte) = drive.take_quickly(self.bus.clock) else { return };
                (self.cpu.a, self.cpu.flags.zero, self.cpu.flags.negative) = (byte, byte == 0, byte >= 0x80);
            }
            _ => return,
        }
        (self.cpu.flags.carry, self.cpu.flags.interrupts_disabled) = (false, false);
        (self.cpu.pc, self.cpu.s) = (self.stacked_word(1).wrapping_add(1), self.cpu.s.wrapping_add(2));
    }
}
