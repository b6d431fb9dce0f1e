//! The system ROM: our firmware, or a TOS image that the user brings.

use crate::error::LoadError;

const FIRMWARE: &[u8] = include_bytes!("../../../roms-free/images/st-firmware.img");
const KB: usize = 1024;
/// The first TOS versions lie at the top of memory. Larger ones did not fit there.
const SMALL_ROM_KB: usize = 192;
const SMALL_ROM_START: u32 = 0xFC_0000;
const LARGE_ROM_START: u32 = 0xE0_0000;

/// A system ROM and where it is.
pub struct Rom {
    pub start: u32,
    pub bytes: Vec<u8>,
}

impl Rom {
    pub fn firmware() -> Self {
        let mut bytes = FIRMWARE.to_vec();
        bytes.resize(SMALL_ROM_KB * KB, 0xFF);
        Self { start: SMALL_ROM_START, bytes }
    }

    /// Finds where a TOS image belongs.
    pub fn tos(image: &[u8]) -> Result<Self, LoadError> {
        let start = match (image.len() / KB, image.len() % KB) {
            (SMALL_ROM_KB, 0) => SMALL_ROM_START,
            (256 | 512, 0) => LARGE_ROM_START,
            _ => return Err(LoadError::RomSize(image.len())),
        };
        let rom = Self { start, bytes: image.to_vec() };
        if rom.declared_start() == start { Ok(rom) } else { Err(LoadError::RomHeader) }
    }

    pub fn initial_stack(&self) -> u32 {
        self.long(0)
    }

    pub fn initial_pc(&self) -> u32 {
        self.long(1)
    }

    fn declared_start(&self) -> u32 {
        self.long(2)
    }

    fn long(&self, index: usize) -> u32 {
        u32::from_be_bytes(self.bytes.as_chunks().0[index])
    }
}
