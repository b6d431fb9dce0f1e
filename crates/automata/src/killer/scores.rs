//! The table of the ten best wins, and its file.
//!
//! | bytes | what |
//! |---|---|
//! | 2 | the format's version, 1 |
//! | 6 | `KILLER` |
//! | 2 | how many places are taken |
//! | 10 × 14 | for each place: a name in ASCII, padded with spaces, then score and generations |
//! | 2 | the CRC-16/XMODEM of all before it |
//!
//! Numbers have their high byte first.

use core::cmp::Reverse;

pub const PLACES: usize = 10;
pub const NAME_LENGTH: usize = 10;
pub const FILE_BYTES: usize = HEADER_BYTES + PLACES * ENTRY_BYTES + 2;

const VERSION: u16 = 1;
const MAGIC: &[u8; 6] = b"KILLER";
const HEADER_BYTES: usize = 10;
const ENTRY_BYTES: usize = NAME_LENGTH + 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub name: [u8; NAME_LENGTH],
    pub score: u16,
    pub generations: u16,
}

/// Why a file holds no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    NewerVersion,
}

/// The best first: by score, then by fewer generations, then by age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table {
    entries: [Entry; PLACES],
    taken: usize,
}

impl Table {
    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.taken]
    }

    /// The place, from 0, that a win would take.
    pub fn place_for(&self, score: u16, generations: u16) -> Option<usize> {
        let is_ahead = |entry: &&Entry| (entry.score, Reverse(entry.generations)) >= (score, Reverse(generations));
        Some(self.entries().iter().take_while(is_ahead).count()).filter(|&place| place < PLACES)
    }

    /// Returns the entry's place, if it is good enough for one.
    pub fn insert(&mut self, entry: Entry) -> Option<usize> {
        let place = self.place_for(entry.score, entry.generations)?;
        self.entries.copy_within(place..PLACES - 1, place + 1);
        self.entries[place] = entry;
        self.taken = PLACES.min(self.taken + 1);
        Some(place)
    }

    pub fn encode(&self) -> [u8; FILE_BYTES] {
        let mut file = [0; FILE_BYTES];
        let mut rest = file.iter_mut();
        let mut write = |bytes: &[u8]| bytes.iter().zip(&mut rest).for_each(|(byte, place)| *place = *byte);
        write(&VERSION.to_be_bytes());
        write(MAGIC);
        write(&(self.taken as u16).to_be_bytes());
        for entry in self.entries() {
            write(&entry.name);
            write(&entry.score.to_be_bytes());
            write(&entry.generations.to_be_bytes());
        }
        let check = crc(&file[..FILE_BYTES - 2]);
        file[FILE_BYTES - 2..].copy_from_slice(&check.to_be_bytes());
        file
    }

    pub fn decode(file: &[u8]) -> Result<Self, Unreadable> {
        let word = |at: usize| u16::from_be_bytes([file[at], file[at + 1]]);
        let is_ours = file.get(2..8) == Some(MAGIC);
        if is_ours && word(0) > VERSION {
            return Err(Unreadable::NewerVersion);
        }
        // A CRC over its own bytes too comes to 0.
        if !is_ours || file.len() != FILE_BYTES || word(0) != VERSION || crc(file) != 0 || usize::from(word(8)) > PLACES
        {
            return Err(Unreadable::Damaged);
        }
        let mut table = Self::default();
        for at in (HEADER_BYTES..).step_by(ENTRY_BYTES).take(word(8).into()) {
            let name = core::array::from_fn(|letter| file[at + letter]);
            table.insert(Entry { name, score: word(at + NAME_LENGTH), generations: word(at + NAME_LENGTH + 2) });
        }
        Ok(table)
    }
}

fn crc(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |crc, &byte| {
        (0..8).fold(crc ^ u16::from(byte) << 8, |crc, _| if crc & 0x8000 != 0 { crc << 1 ^ 0x1021 } else { crc << 1 })
    })
}
