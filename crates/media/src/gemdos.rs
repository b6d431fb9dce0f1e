//! The header of an ST program, and the mark that says that it needs the colour monitor.
//!
//! After the header come the text, the data, the symbol table and the relocation table.

use crate::big_endian;

/// What a program starts with: a branch over the header.
pub const MAGIC: [u8; 2] = [0x60, 0x1A];
/// The length of the header.
pub const HEADER_BYTES: usize = 28;

/// Where it has the lengths of the text, the data, the BSS and the symbol table.
const LENGTHS: [usize; 4] = [2, 6, 10, 14];
/// A long that no TOS looks at.
const RESERVED: std::ops::Range<usize> = 18..22;
/// The last word is 0 if a relocation table follows.
const ABSOLUTE_FLAG: usize = 26;
const COLOUR_MARK: &[u8; 4] = b"RGB!";

/// The lengths of a program's parts, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub text: u32,
    pub data: u32,
    pub bss: u32,
    pub symbols: u32,
    /// Whether a relocation table follows the symbols.
    pub relocates: bool,
    /// Whether the program is marked for the colour monitor.
    pub colour: bool,
}

impl Header {
    /// `None` if the file does not start with a whole header.
    pub fn parse(file: &[u8]) -> Option<Self> {
        let header = file.get(..HEADER_BYTES).filter(|header| header.starts_with(&MAGIC))?;
        let [text, data, bss, symbols] = LENGTHS.map(|at| big_endian(&header[at..at + 4]) as u32);
        let (relocates, colour) = (header[ABSOLUTE_FLAG..] == [0, 0], header[RESERVED] == *COLOUR_MARK);
        Some(Self { text, data, bss, symbols, relocates, colour })
    }

    /// As a file has it.
    pub fn to_bytes(self) -> [u8; HEADER_BYTES] {
        let mut header = [0; HEADER_BYTES];
        header[..MAGIC.len()].copy_from_slice(&MAGIC);
        for (at, length) in LENGTHS.into_iter().zip([self.text, self.data, self.bss, self.symbols]) {
            header[at..at + 4].copy_from_slice(&length.to_be_bytes());
        }
        header[ABSOLUTE_FLAG + 1] = u8::from(!self.relocates);
        if self.colour {
            mark_for_colour(&mut header);
        }
        header
    }

    /// Where in the file the text, the data and the symbol table end.
    pub fn ends(self) -> [u64; 3] {
        let text = HEADER_BYTES as u64 + u64::from(self.text);
        let data = text + u64::from(self.data);
        [text, data, data + u64::from(self.symbols)]
    }
}

/// Marks a program for the colour monitor. A packer marks what it makes, if what it was given is marked.
pub fn mark_for_colour(program: &mut [u8]) {
    if Header::parse(program).is_some() {
        program[RESERVED].copy_from_slice(COLOUR_MARK);
    }
}

/// Whether a file is a program with that mark.
pub fn is_marked_for_colour(file: &[u8]) -> bool {
    Header::parse(file).is_some_and(|header| header.colour)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_changes_only_the_reserved_long() {
        let header = Header { text: 1, data: 0x0203, bss: 4, symbols: 14, relocates: true, colour: false };
        let mut file = header.to_bytes();
        assert_eq!(file, *b"\x60\x1a\0\0\0\x01\0\0\x02\x03\0\0\0\x04\0\0\0\x0e\0\0\0\0\0\0\0\0\0\0");
        mark_for_colour(&mut file);
        assert_eq!((Header::parse(&file), &file[18..22]), (Some(Header { colour: true, ..header }), &b"RGB!"[..]));
    }
}
