//! How a guest ends: by exiting, by returning, or by crashing.

use petri_cpu6502::{Flags, Next};
use petri_machine::{Crash, Stop};

use super::C64;
use crate::system;

const BRK: u8 = 0x00;

impl C64 {
    /// Tells an exit by returning to the loader from one through the debug register.
    /// It is open for the public test programs, and may change in any release.
    #[doc(hidden)]
    pub fn has_just_returned(&self) -> bool {
        self.return_address == Some(self.cpu.pc) && self.bus.memory.is_system_rom(self.cpu.pc)
    }

    #[inline(always)]
    pub(super) fn check_stop(&mut self) -> Result<(), Stop> {
        let pc = self.cpu.pc;
        if let Some(status) = self.bus.exit.take() {
            Err(Stop::Exit(status))
        } else if self.cpu.next == Next::Jammed {
            Err(self.crash(pc))
        } else if self.has_just_returned() {
            Err(Stop::Exit(0))
        } else if pc == system::BREAK_HANDLER {
            self.unhandled_break().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn crash(&self, pc: u16) -> Stop {
        let cause = match self.bus.peek(pc).unwrap_or(0xff) {
            // Our firmware leaves the room that it does not use as BRK.
            _ if self.own_firmware && self.bus.memory.is_system_rom(pc) => format!(
                "call to ${pc:04X}, a ROM routine that the built-in firmware does not have \
                 (give your own ROMs with --kernal, --basic and --chargen)"
            ),
            BRK => "BRK with no handler".to_owned(),
            opcode => format!("the CPU jammed on opcode ${opcode:02X}"),
        };
        Stop::Crash(Crash::new(cause, pc.into()))
    }

    /// A `BRK` that reaches the default handler means that the program has run astray.
    #[cold]
    fn unhandled_break(&self) -> Option<Stop> {
        // Under the three saved registers lie the status and the address after the BRK's padding byte.
        let (status, pc) = (self.stacked_word(4) as u8, self.stacked_word(5).wrapping_sub(2));
        let handled_here = self.own_firmware && self.bus.memory.is_system_rom(system::BREAK_HANDLER);
        (handled_here && status & Flags::BREAK != 0 && self.history.contains(&pc) && self.bus.peek(pc) == Some(BRK))
            .then(|| self.crash(pc))
    }

    pub(super) fn stacked_word(&self, depth: u8) -> u16 {
        let byte = |depth: u8| self.bus.memory.ram()[0x100 + usize::from(self.cpu.s.wrapping_add(depth))];
        u16::from_le_bytes([byte(depth), byte(depth + 1)])
    }
}
