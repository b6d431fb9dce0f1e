//! The symbol table that assemblers and linkers can leave in a GEMDOS program.

use petri_media::gemdos::Header;

use crate::symbols::{Symbol, Symbols};

/// Eight bytes of name, a word of type and a long of value.
const ENTRY: usize = 14;
const IN_BSS: u16 = 0x0100;
const IN_TEXT: u16 = 0x0200;
const IN_DATA: u16 = 0x0400;
/// The next entry holds more of the name.
const LONG_NAME: u16 = 0x0048;

/// The symbols of a program whose text is loaded at an address. A table that makes no sense gives none.
///
/// Some tools count all values from the start of the text, and others each from the start of its own section. Nothing in
/// the file says which, but in the first kind every value lies inside its section.
pub fn read(file: &[u8], text_address: u32) -> Option<Symbols> {
    let header = Header::parse(file)?;
    let [_, start, end] = header.ends().map(|end| usize::try_from(end).unwrap_or(usize::MAX));
    let mut entries = file.get(start..end)?.as_chunks::<ENTRY>().0.iter();
    let mut found = Vec::new();
    while let Some([name @ .., type_high, type_low, a, b, c, d]) = entries.next() {
        let kind = u16::from_be_bytes([*type_high, *type_low]);
        let more = if kind & LONG_NAME == LONG_NAME { &entries.next()?[..] } else { &[] };
        let name: String =
            name.iter().chain(more).take_while(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte)).collect();
        if kind & (IN_TEXT | IN_DATA | IN_BSS) != 0 && !name.is_empty() {
            found.push((name, kind, u32::from_be_bytes([*a, *b, *c, *d])));
        }
    }
    let section_start = |kind: u16| match kind {
        _ if kind & IN_TEXT != 0 => 0,
        _ if kind & IN_DATA != 0 => header.text,
        _ => header.text.wrapping_add(header.data),
    };
    let counts_from_text = found.iter().all(|&(_, kind, value)| value >= section_start(kind));
    Some(Symbols::new(found.into_iter().map(|(name, kind, value)| {
        let origin = text_address.wrapping_add(if counts_from_text { 0 } else { section_start(kind) });
        Symbol { name, address: origin.wrapping_add(value), size: 0, is_data: kind & IN_TEXT == 0 }
    })))
}
