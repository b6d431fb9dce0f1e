//! The memory controller, with two banks of 512 KB.
//!
//! Its register at `$FF8001` gives the size that it takes each bank to have. TOS finds the true sizes by setting the
//! largest and looking for the same byte at two addresses.

pub const RAM_BYTES: usize = 2 * BANK_BYTES as usize;
const BANK_BYTES: u32 = 512 << 10;
const TRUE_SIZES: u8 = 0b0101;

pub struct Mmu {
    pub configuration: u8,
}

impl Mmu {
    pub fn new() -> Self {
        Self { configuration: TRUE_SIZES }
    }

    /// Whether each address in the first megabyte is its own place in RAM.
    pub fn is_linear(&self) -> bool {
        self.configuration & 0x0F == TRUE_SIZES
    }

    /// Where an address is in RAM, if a bank answers.
    pub fn locate(&self, address: u32) -> Option<usize> {
        let mut offset = address;
        for (bank, size) in [self.configuration >> 2 & 3, self.configuration & 3].into_iter().enumerate() {
            // The address goes out as a row and a column of 8, 9 or 10 bits. The chips have 9 pins for them.
            let bits = 8 + u32::from(size.min(2));
            if offset < 2 << (2 * bits) {
                let (row, column) = (offset >> 1 & ((1 << bits) - 1), offset >> (1 + bits));
                return Some(
                    (bank as u32 * BANK_BYTES + ((column & 511) << 10 | (row & 511) << 1 | offset & 1)) as usize,
                );
            }
            offset -= 2 << (2 * bits);
        }
        None
    }
}
