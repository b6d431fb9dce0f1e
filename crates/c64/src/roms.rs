//! The three system ROMs: ours, or those that the user brings.

use crate::error::LoadError;

/// What we have at $A000, then at $E000, then the characters.
const FIRMWARE: &[u8; 0x5000] = include_bytes!("../../../roms-free/images/c64-firmware.bin");

/// The machine's ROMs. Each is the built-in one until it is replaced.
#[derive(Clone, Debug, Default)]
pub struct Roms {
    basic: Option<Vec<u8>>,
    kernal: Option<Vec<u8>>,
    characters: Option<Vec<u8>>,
}

fn checked(rom: &'static str, image: Vec<u8>, current: &[u8]) -> Result<Option<Vec<u8>>, LoadError> {
    let (expected, found) = (current.len(), image.len());
    if found == expected { Ok(Some(image)) } else { Err(LoadError::RomSize { rom, expected, found }) }
}

impl Roms {
    /// Replaces the 8 KB at $A000.
    pub fn set_basic(&mut self, image: Vec<u8>) -> Result<(), LoadError> {
        checked("BASIC", image, self.basic()).map(|image| self.basic = image)
    }

    /// Replaces the 8 KB at $E000.
    pub fn set_kernal(&mut self, image: Vec<u8>) -> Result<(), LoadError> {
        checked("KERNAL", image, self.kernal()).map(|image| self.kernal = image)
    }

    /// Replaces the 4 KB of characters.
    pub fn set_characters(&mut self, image: Vec<u8>) -> Result<(), LoadError> {
        checked("character", image, self.characters()).map(|image| self.characters = image)
    }

    pub(crate) fn basic(&self) -> &[u8] {
        self.basic.as_deref().unwrap_or(&FIRMWARE[..0x2000])
    }

    pub(crate) fn kernal(&self) -> &[u8] {
        self.kernal.as_deref().unwrap_or(&FIRMWARE[0x2000..0x4000])
    }

    pub(crate) fn characters(&self) -> &[u8] {
        self.characters.as_deref().unwrap_or(&FIRMWARE[0x4000..])
    }

    pub(crate) fn kernal_is_ours(&self) -> bool {
        self.kernal.is_none()
    }
}
