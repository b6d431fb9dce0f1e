//! The registers of the YM2149 sound generator, which makes no sound here.
//!
//! `$FF8800` selects a register when written and gives it when read; `$FF8802` writes it.

use std::fmt;

/// The bits that each register has: three tone periods, the noise period, the mixer, three volumes, the envelope's
/// period and shape, and two ports.
const REGISTER_BITS: [u8; 16] =
    [0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF];

#[derive(Default)]
pub struct Ym2149 {
    selected: u8,
    registers: [u8; 16],
    /// What a read gives. Straight after a write, it still has the bits that the register lacks.
    latch: u8,
}

impl Ym2149 {
    pub fn select(&mut self, register: u8) {
        self.selected = register;
        self.latch = self.registers.get(usize::from(register)).copied().unwrap_or(0xFF);
    }

    pub fn read(&self) -> u8 {
        self.latch
    }

    pub fn write(&mut self, value: u8) {
        if let Some(register) = self.registers.get_mut(usize::from(self.selected)) {
            *register = value & REGISTER_BITS[usize::from(self.selected)];
            self.latch = value;
        }
    }
}

impl fmt::Display for Ym2149 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "selected {}, registers {:02X?}", self.selected, self.registers)
    }
}
