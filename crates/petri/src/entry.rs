//! The machine that a source is for, where its `entry!(main, machine = c64)` names one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use petri_harness::internal::{Computer, read};
use petri_harness::{Error, Result};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// Where a source has its `main`, unless its manifest moves that.
pub fn main_file(source: &Path) -> PathBuf {
    match source.parent() {
        _ if source.is_dir() => source.join("src/main.rs"),
        Some(package) if source.ends_with("Cargo.toml") => package.join("src/main.rs"),
        _ => source.to_owned(),
    }
}

/// The machine that the user has given, or else the source's own.
pub fn choose_machine(source: &Path, given: Option<Computer>) -> Result<Computer> {
    if source.is_dir() && !source.join("Cargo.toml").exists() {
        return Err(Error::in_file(source, "this folder has no Cargo.toml, so it is not a Cargo package"));
    }
    let named = || named_machine(&String::from_utf8_lossy(&read(&main_file(source), MAX_SOURCE_BYTES).ok()?));
    given.or_else(named).ok_or_else(|| {
        Error::in_file(source, "give --machine st or c64, or name one in the source: `entry!(main, machine = c64)`")
    })
}

/// This reads text and not Rust, so it gives nothing where it finds more than one machine.
fn named_machine(text: &str) -> Option<Computer> {
    let uncommented = text.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let code: String = uncommented.flat_map(str::split_whitespace).collect();
    let machines: BTreeSet<_> = code
        .split("entry!")
        .skip(1)
        .filter_map(|call| call.split([')', '}', ']']).next()?.split_once(",machine="))
        .filter_map(|(_, name)| name.parse().ok())
        .collect();
    machines.first().copied().filter(|_| machines.len() == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_found_however_the_line_is_spaced_and_not_in_comments() {
        assert_eq!(named_machine("petri_guest::entry!(main, machine = c64);"), Some(Computer::C64));
        assert_eq!(named_machine("\u{feff}entry! {\r\n\tgame::main, // why\r\n machine=st }"), Some(Computer::St));
        assert_eq!(named_machine("// entry!(main, machine = st);\nentry!(main); f!(a, machine = st);"), None);
        assert_eq!(named_machine("#[cfg(a)] entry!(main, machine = st); entry!(main, machine = c64);"), None);
    }
}
