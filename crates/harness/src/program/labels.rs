//! Label files in VICE's format, which `ld65 -Ln` and `acme --vicelabels` write.

use std::path::Path;
use std::str::SplitWhitespace;

use super::symbols::{Symbol, Symbols};
use crate::{Error, ErrorKind, Result, text};

/// `path` names the file in messages.
pub fn parse(path: &Path, file: &[u8]) -> Result<Symbols> {
    let mut labels = Vec::new();
    for (line, number) in text::decode(file).lines().zip(1..) {
        let mut words = line.split_whitespace();
        // Such files may hold other commands for VICE's monitor.
        if words.next().is_some_and(|command| command.eq_ignore_ascii_case("al")) {
            let malformed = || ErrorKind::Input.because("a label reads `al 00080D .name`").at(path, number);
            labels.push(label(words).ok_or_else(malformed)?);
        }
    }
    if labels.is_empty() {
        return Err(Error::in_file(path, "it has no labels of the form `al 00080D .name`, and is not an ELF file"));
    }
    Ok(Symbols::new(labels.into_iter().filter(|label| !is_noise(&label.name))))
}

/// An address, which may follow a memory space such as `C:`, and a name.
fn label(mut words: SplitWhitespace) -> Option<Symbol> {
    let address = u32::from_str_radix(words.next()?.rsplit(':').next()?, 16).ok()?;
    Some(Symbol { name: words.next()?.trim_start_matches('.').to_owned(), address, size: 0, is_data: false })
}

/// Linkers list their sizes and compilers their local labels too. Those would only hide the functions.
fn is_noise(name: &str) -> bool {
    name.starts_with('@')
        || name.starts_with("__") && name.ends_with("__")
        || name.len() == 5 && name.strip_prefix('L').is_some_and(|rest| u16::from_str_radix(rest, 16).is_ok())
}
