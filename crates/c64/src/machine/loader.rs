//! Boots the machine, and puts a program in it as loading from disk and `RUN` would.

use petri_cpu6502::{Flags, Next};
use petri_machine::{Machine, Segment};

use super::C64;
use crate::error::LoadError;
use crate::program::Start;
use crate::system::*;

/// How long the user's ROMs may take to show their prompt. Commodore's take about 110 frames.
const BOOT_FRAMES: u64 = 1000;
/// The stack pointer with which `SYS` enters a program.
const ENTRY_STACK: u8 = 0xf6;

impl C64 {
    pub(super) fn load(&mut self, segments: &[Segment], start: Start) -> Result<(), LoadError> {
        let (entry, command) = match start {
            Start::Run { sys } => (sys, "RUN\r".to_owned()),
            Start::At(entry) => (Some(entry), format!("SYS{entry}\r")),
        };
        if self.own_firmware {
            let entry = entry.ok_or(LoadError::NeedsBasic)?;
            self.run_to(SYS_RETURN)?;
            self.copy(segments);
            self.call(entry);
        } else {
            self.run_to_prompt()?;
            self.copy(segments);
            let ram = self.bus.memory.ram_mut();
            ram[KEY_BUFFER..][..command.len()].copy_from_slice(command.as_bytes());
            ram[KEYS_WAITING] = command.len() as u8;
            // Should BASIC not get there, its error message is on the screen to see.
            if entry.is_none_or(|entry| self.run_to(entry).is_err()) {
                return Ok(());
            }
        }
        self.start_frame();
        self.bus.memory.ram_mut()[JIFFIES].fill(0);
        self.return_address = Some(self.stacked_word(1).wrapping_add(1));
        Ok(())
    }

    fn run_to(&mut self, address: u16) -> Result<(), LoadError> {
        let limit = self.bus.vic.frames() + BOOT_FRAMES;
        while self.cpu.pc != address || self.cpu.next != Next::Instruction {
            if self.step().is_err() || self.bus.vic.frames() > limit {
                return Err(LoadError::NoPrompt(BOOT_FRAMES));
            }
        }
        Ok(())
    }

    fn run_to_prompt(&mut self) -> Result<(), LoadError> {
        for _ in 0..BOOT_FRAMES {
            if self.run_frame().is_err() {
                break;
            }
            if self.bus.memory.ram()[CURSOR_OFF] == 0 && self.text().to_uppercase().contains("READY.") {
                return Ok(());
            }
        }
        Err(LoadError::NoPrompt(BOOT_FRAMES))
    }

    fn copy(&mut self, segments: &[Segment]) {
        let ram = self.bus.memory.ram_mut();
        let size = |segment: &Segment| segment.bytes.len() + segment.zeroed as usize;
        let end = segments.iter().map(|segment| segment.address as usize + size(segment)).max().unwrap_or(0) as u16;
        for pointer in PROGRAM_END_POINTERS.into_iter().chain([LOAD_END]) {
            ram[pointer..][..2].copy_from_slice(&end.to_le_bytes());
        }
        ram[LAST_DEVICE] = DRIVE_DEVICE;
        for segment in segments {
            let (bytes, zeroed) = ram[segment.address as usize..][..size(segment)].split_at_mut(segment.bytes.len());
            bytes.copy_from_slice(&segment.bytes);
            zeroed.fill(0);
        }
    }

    fn call(&mut self, entry: u16) {
        let cpu = &mut self.cpu;
        (cpu.a, cpu.x, cpu.y, cpu.s, cpu.pc, cpu.flags) = (0, 0, 0, ENTRY_STACK, entry, Flags::default());
        let stack = &mut self.bus.memory.ram_mut()[usize::from(cpu.stack_top()) + 1..];
        stack[..2].copy_from_slice(&(SYS_RETURN - 1).to_le_bytes());
    }

    /// Holds the CPU until a frame begins, so that the program's timing does not depend on how long the boot took.
    fn start_frame(&mut self) {
        self.bus.wait_until((self.bus.clock + 1).next_multiple_of(self.standard.cycles_per_frame()));
    }
}
