//! The expansion port and the serial port: how a cartridge, a REU and the drive are wired to the board.

use super::Bus;
use crate::drive::{ATTENTION, CLOCK, DATA};
use crate::expansion::Cartridge;

const REU_PAGE: u16 = 0xdf;
const REU_REGISTERS: u8 = 0x1f;

impl Bus {
    pub fn plug_in(&mut self, cartridge: Cartridge) {
        self.cartridge = Some(Box::new(cartridge));
        self.follow_cartridge(true);
    }

    fn follow_cartridge(&mut self, has_new_windows: bool) {
        let Some(cartridge) = &self.cartridge else { return };
        if has_new_windows {
            self.memory.show_cartridge(cartridge.windows());
        }
        if cartridge.lines != self.memory.lines {
            self.memory.lines = cartridge.lines;
            self.memory.map_cpu(self.port.pins());
            self.memory.map_video(self.video_bank);
            self.guard_writes();
        }
    }

    /// Without side effects. `floating` is what the bus has where nothing drives it.
    pub(super) fn peek_expansion(&self, address: u16, floating: u8) -> Option<u8> {
        let reu = self.reu.as_ref().filter(|_| address >> 8 == REU_PAGE);
        reu.map(|reu| reu.peek(address as u8 & REU_REGISTERS))
            .or_else(|| self.cartridge.as_ref()?.read_io(address, floating))
    }

    pub(super) fn read_expansion(&mut self, address: u16) -> u8 {
        match &mut self.reu {
            Some(reu) if address >> 8 == REU_PAGE => reu.read(address as u8 & REU_REGISTERS, self.clock),
            _ => {
                let floating = self.open_bus();
                self.peek_expansion(address, floating).unwrap_or(floating)
            }
        }
    }

    pub(super) fn write_expansion(&mut self, address: u16, value: u8) {
        if let Some(reu) = self.reu.as_mut().filter(|_| address >> 8 == REU_PAGE) {
            reu.write(address as u8 & REU_REGISTERS, value, self.clock);
            self.transfer_is_due = reu.starts_at_once();
            self.guard_writes();
        }
        self.write_cartridge(|cartridge| cartridge.write_io(address, value));
    }

    pub(super) fn write_cartridge(&mut self, write: impl FnOnce(&mut Cartridge) -> bool) {
        if let Some(cartridge) = &mut self.cartridge {
            let has_new_windows = write(cartridge);
            // In Ultimax mode the VIC-II sees the cartridge too.
            self.run_vic();
            self.follow_cartridge(has_new_windows);
        }
    }

    /// The wires of the serial bus that the C64 pulls low.
    fn serial_outputs(&self) -> u8 {
        self.cias[1].port_a() & (ATTENTION | CLOCK | DATA)
    }

    /// The pins of the second CIA's port A, whose top two read CLOCK and DATA.
    pub(super) fn serial_pins(&self) -> u8 {
        let low = self.drive.as_ref().map_or(self.serial_outputs(), |drive| drive.low_wires(self.clock));
        !((low & (CLOCK | DATA)) << 2)
    }

    pub fn follow_serial_outputs(&mut self) {
        let pulled = self.serial_outputs();
        self.drive.iter_mut().for_each(|drive| drive.set_wires(pulled, self.clock));
    }

    pub fn run_drive(&mut self) {
        self.drive.iter_mut().for_each(|drive| drive.run_to(self.clock));
    }
}
