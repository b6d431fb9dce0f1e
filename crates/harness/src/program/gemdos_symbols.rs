//! The symbol table that assemblers and linkers can leave in a GEMDOS program.

use super::symbols::{Symbol, Symbols};

const HEADER: usize = 28;
/// Where the header has the length of each part.
const TEXT_LENGTH: usize = 2;
const DATA_LENGTH: usize = 6;
const TABLE_LENGTH: usize = 14;
/// Eight bytes of name, a word of type and a long of value.
const ENTRY: usize = 14;
const IN_BSS: u16 = 0x0100;
const IN_TEXT: u16 = 0x0200;
const IN_DATA: u16 = 0x0400;
/// The next entry holds more of the name.
const LONG_NAME: u16 = 0x0048;

/// The symbols of a program whose text is loaded at an address. A table that makes no sense gives none.
pub fn read(file: &[u8], text_address: u32) -> Option<Symbols> {
    let length = |at: usize| Some(u32::from_be_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let table =
        file.get(HEADER..)?.get(length(TEXT_LENGTH)?..)?.get(length(DATA_LENGTH)?..)?.get(..length(TABLE_LENGTH)?)?;
    let mut entries = table.as_chunks::<ENTRY>().0.iter();
    let mut symbols = Vec::new();
    while let Some([name @ .., type_high, type_low, a, b, c, d]) = entries.next() {
        let kind = u16::from_be_bytes([*type_high, *type_low]);
        let more = if kind & LONG_NAME == LONG_NAME { &entries.next()?[..] } else { &[] };
        let name: String =
            name.iter().chain(more).take_while(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte)).collect();
        if kind & (IN_TEXT | IN_DATA | IN_BSS) != 0 && !name.is_empty() {
            let address = text_address.wrapping_add(u32::from_be_bytes([*a, *b, *c, *d]));
            symbols.push(Symbol { name, address, size: 0, is_data: kind & IN_TEXT == 0 });
        }
    }
    Some(Symbols::new(symbols))
}
