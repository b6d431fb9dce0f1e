//! `.crt` files.

use std::ops::Range;

use petri_machine::Segment;

use crate::error::LoadError;

pub const SIGNATURE: &[u8] = b"C64 CARTRIDGE   ";
/// Some files claim a shorter header, but have this much all the same.
const HEADER: usize = 0x40;
/// Fields of the header.
const HEADER_LENGTH: Range<usize> = 0x10..0x14;
const HARDWARE_TYPE: Range<usize> = 0x16..0x18;
const EXROM_LINE: usize = 0x18;
const GAME_LINE: usize = 0x19;
const CHIP_HEADER: usize = 0x10;
/// Fields of a chip's header.
const CHIP_ADDRESS: Range<usize> = 0xc..0xe;
const CHIP_SIZE: Range<usize> = 0xe..0x10;
const BANK: usize = 0x2000;

/// The names of the hardware types, from 1.
#[rustfmt::skip]
const TYPES: [&str; 61] = [
    "Action Replay", "KCS Power Cartridge", "Final Cartridge III", "Simons' BASIC", "Ocean", "Expert Cartridge",
    "Fun Play", "Super Games", "Atomic Power", "Epyx FastLoad", "Westermann Learning", "Rex Utility",
    "Final Cartridge I", "Magic Formel", "C64 Game System", "Warp Speed", "Dinamic", "Zaxxon", "Magic Desk",
    "Super Snapshot V5", "Comal-80", "Structured BASIC", "Ross", "Dela EP64", "Dela EP7x8", "Dela EP256", "Rex EP256",
    "Mikro Assembler", "Final Cartridge Plus", "Action Replay 4", "Stardos", "EasyFlash", "EasyFlash Xbank", "Capture",
    "Action Replay 3", "Retro Replay", "MMC64", "MMC Replay", "IDE64", "Super Snapshot V4", "IEEE-488", "Game Killer",
    "Prophet64", "EXOS", "Freeze Frame", "Freeze Machine", "Snapshot64", "Super Explode V5", "Magic Voice",
    "Action Replay 2", "MACH 5", "Diashow-Maker", "Pagefox", "Kingsoft", "Silverrock 128K", "Formel 64", "RGCD",
    "RR-Net MK3", "EasyCalc", "GMod2", "MAX Basic",
];

/// Which of its GAME and EXROM lines the expansion port pulls low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    Empty,
    Rom8K,
    Rom16K,
    Ultimax,
}

#[derive(Clone, Debug)]
pub struct Cartridge {
    pub expansion: Expansion,
    /// The 8 KB that ROML selects, and those that ROMH does.
    pub low: Vec<u8>,
    pub high: Vec<u8>,
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

impl Cartridge {
    pub fn parse(file: &[u8]) -> Result<Self, LoadError> {
        let damaged = |cause, offset| LoadError::DamagedCartridge { cause, offset };
        let header = file.get(..HEADER).ok_or(damaged("the header is cut short", file.len()))?;
        let number = big_endian(&header[HARDWARE_TYPE]);
        if number != 0 {
            let name = TYPES.get(number - 1).unwrap_or(&"unknown");
            return Err(LoadError::UnsupportedCartridge { number: number as u16, name });
        }
        let expansion = match (header[EXROM_LINE] == 0, header[GAME_LINE] == 0) {
            (true, true) => Expansion::Rom16K,
            (false, true) => Expansion::Ultimax,
            (_, false) => Expansion::Rom8K,
        };
        let mut cartridge = Self { expansion, low: vec![0xff; BANK], high: vec![0xff; BANK] };
        let mut offset = big_endian(&header[HEADER_LENGTH]).max(HEADER);
        loop {
            let rest = file.get(offset..).unwrap_or_default();
            let chip = rest.get(..CHIP_HEADER).filter(|chip| chip.starts_with(b"CHIP"));
            let chip = chip.ok_or(damaged("a CHIP packet is missing", offset))?;
            let data = rest[CHIP_HEADER..].get(..big_endian(&chip[CHIP_SIZE]));
            let data = data.ok_or(damaged("a CHIP packet is cut short", offset))?;
            match (big_endian(&chip[CHIP_ADDRESS]), data.len()) {
                (0x8000, 1..=BANK) => mirror(&mut cartridge.low, data),
                (0x8000, 0x2001..=0x4000) => {
                    mirror(&mut cartridge.low, &data[..BANK]);
                    mirror(&mut cartridge.high, &data[BANK..]);
                }
                (0xa000 | 0xe000, 1..=BANK) | (0xf000, 1..=0x1000) => mirror(&mut cartridge.high, data),
                _ => return Err(damaged("a ROM has an address or size that no plain cartridge has", offset)),
            }
            offset += CHIP_HEADER + data.len();
            // Files that came by modem are padded.
            if file[offset..].iter().all(|&byte| matches!(byte, 0x00 | 0x1a)) {
                return Ok(cartridge);
            }
        }
    }

    /// Its ROMs, where the CPU sees them.
    pub fn segments(&self) -> Vec<Segment> {
        let high = match self.expansion {
            Expansion::Rom16K => Some(0xa000),
            Expansion::Ultimax => Some(0xe000),
            _ => None,
        };
        let segment = |address, rom: &Vec<u8>| Segment { address, bytes: rom.clone(), zeroed: 0 };
        [segment(0x8000, &self.low)].into_iter().chain(high.map(|address| segment(address, &self.high))).collect()
    }
}

/// A small chip lacks the top address lines, so it repeats.
fn mirror(bank: &mut [u8], chip: &[u8]) {
    for copy in bank.chunks_mut(chip.len().next_power_of_two()) {
        copy[..chip.len()].copy_from_slice(chip);
    }
}
