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

/// Takes UTF-8, UTF-16 and UTF-32, and any encoding that extends ASCII. Only comments go beyond ASCII, and without its
/// zeros that reads the same in every width.
pub fn decode(file: &[u8]) -> Result<String, Error> {
    if let [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] = file {
        return Err(Error::OtherFormat("a compressed file"));
    }
    let text = encoding_rs::UTF_8.decode(file).0.replace('\0', "");
    // DOS editors end a file with Control-Z.
    let text = text.trim_start_matches(['\u{FEFF}', char::REPLACEMENT_CHARACTER]).trim_end_matches('\x1A');
    if text
        .lines()
        .next()
        .is_some_and(|line| !line.starts_with(['#', '!']) && line.contains(|c| c < '\t' || c == '\x1A'))
    {
        return Err(Error::OtherFormat("not a text file"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n"))
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.split(['\n', '\r', '\u{85}', '\u{2028}'])).map(|(number, text)| Line { number, text })
}
