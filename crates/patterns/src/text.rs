//! From bytes to lines, whichever editor wrote them.

use crate::Error;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_comment(self) -> bool {
        self.text.trim_start().starts_with(['#', '!'])
    }

    /// What follows a word at the start, in either case.
    pub fn after(self, word: &str) -> Option<Self> {
        let (start, rest) = self.text.trim_start().split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(self.with(rest.trim()))
    }

    pub fn starts_with(self, word: &str) -> bool {
        self.after(word).is_some()
    }

    pub fn with(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::Syntax { line: self.number, cause: cause.into() }
    }
}

/// Takes UTF-8, UTF-16 and UTF-32, and any encoding that extends ASCII, as only comments go beyond that.
pub fn decode(file: &[u8]) -> Result<String, Error> {
    let wide = |bytes: usize, big_endian: bool| -> String {
        let append = |unit: u32, &byte: &u8| unit << 8 | u32::from(byte);
        let unit =
            |bytes: &[u8]| if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
        file.chunks_exact(bytes)
            .map(|bytes| char::from_u32(unit(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    let text = match file {
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] => return Err(Error::OtherFormat("a compressed file")),
        [0xFF, 0xFE, 0, 0, ..] | [_, 0, 0, 0, ..] => wide(4, false),
        [0, 0, ..] => wide(4, true),
        [0xFF, 0xFE, ..] | [_, 0, ..] => wide(2, false),
        [0xFE, 0xFF, ..] | [0, ..] => wide(2, true),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    // DOS editors end a file with Control-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\x1A', '\0']);
    if text.contains('\0') {
        return Err(Error::OtherFormat("not a text file"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n"))
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.split(['\n', '\r', '\u{85}', '\u{2028}'])).map(|(number, text)| Line { number, text })
}
