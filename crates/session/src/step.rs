//! What one instruction, or one entry into an interrupt, has done.

use petri_machine::{Access, Beam, Computer, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Also a jump.
    Onward,
    /// Also a trap.
    Call,
    Interrupt(&'static str),
    Return,
    /// The return from an interrupt or a trap.
    Resume,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The program counter before it, and after.
    pub from: u32,
    pub to: u32,
    /// The run's count of cycles before it, and how many it took.
    pub start: u64,
    pub cycles: u64,
    pub beams: [Beam; 2],
    pub flow: Flow,
    /// Its first access to a watched address.
    pub access: Option<Access>,
}

impl Flow {
    pub fn returns(self) -> bool {
        matches!(self, Self::Return | Self::Resume)
    }

    /// Of the step that a machine has just taken from an address.
    pub(crate) fn of(machine: &dyn Machine, computer: Computer, from: u32) -> Self {
        let byte = |at: u32| machine.peek(from.wrapping_add(at)).unwrap_or(0);
        if let Some(source) = machine.interrupt_entered() {
            return Self::Interrupt(source);
        }
        match (computer, byte(0)) {
            (Computer::C64, 0x00 | 0x20) => Self::Call,
            (Computer::C64, 0x40) => Self::Resume,
            (Computer::C64, 0x60) => Self::Return,
            // A 68000 that sleeps stays before its next instruction.
            (Computer::St, _) if machine.pc() == from => Self::Onward,
            (Computer::St, 0x61 | 0xA0) => Self::Call,
            (Computer::St, 0x4E) => match byte(1) {
                0x40..=0x4F | 0x80..=0xBF => Self::Call,
                0x73 => Self::Resume,
                0x75 | 0x77 => Self::Return,
                _ => Self::Onward,
            },
            _ => Self::Onward,
        }
    }
}

impl Step {
    /// Whether a return to an address ends this call or interrupt. A routine may skip arguments that follow its call.
    pub fn is_resumed_at(&self, address: u32) -> bool {
        const LONGEST_CALL: u32 = 6;
        match self.flow {
            Flow::Call => (1..=LONGEST_CALL).contains(&address.wrapping_sub(self.from)),
            Flow::Interrupt(_) => address == self.from,
            Flow::Onward | Flow::Return | Flow::Resume => false,
        }
    }
}
