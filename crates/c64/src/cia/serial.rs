//! A CIA's serial port. Nothing is plugged into it, so what shows is its interrupt and the clock it puts on CNT.

/// The 6526s made in one week differ from all others, by a cycle in the serial port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CiaBatch {
    /// Any other.
    #[default]
    Common,
    /// Those stamped 4485.
    Week4485,
}

#[derive(Clone, Default)]
pub struct Serial {
    _batch: CiaBatch,
    pub data: u8,
    waiting: bool,
    half_bits: u8,
}

impl Serial {
    pub fn new(batch: CiaBatch) -> Self {
        Self { _batch: batch, ..Self::default() }
    }

    pub fn write(&mut self, value: u8, sending: bool) {
        self.data = value;
        self.waiting = sending;
    }

    pub fn is_quiet(&self) -> bool {
        true
    }

    pub fn turn(&mut self) -> bool {
        self.half_bits = 0;
        self.waiting = false;
        false
    }

    pub fn tick(&mut self, clocked: bool) -> bool {
        if clocked && self.half_bits == 0 && std::mem::take(&mut self.waiting) {
            self.half_bits = 16;
        }
        if clocked && self.half_bits > 0 {
            self.half_bits -= 1;
            return self.half_bits == 0;
        }
        false
    }
}
