//! Names for addresses, from an ELF file or a label file.

use std::path::Path;

use crate::error::{quoted, suggestion};
use crate::program::MAX_PROGRAM_BYTES;
use crate::{Error, ErrorKind, Result, elf, files};

/// A label has no size, so it is taken to reach this far, or to the next.
const LABEL_REACH: u32 = 0x1000;
const MAX_SYMBOLS: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub name: String,
    pub address: u32,
    /// 0 where it is not known.
    pub size: u32,
    pub is_data: bool,
}

/// In the order of their addresses; of those at one address, the most telling comes last.
#[derive(Clone, Debug, Default)]
pub struct Symbols(Vec<Symbol>);

/// A number as scripts and the debugger take it: decimal, or hexadecimal after `$` or `0x`.
pub(crate) fn parse_number(word: &str) -> Option<u64> {
    let word = word.replace('_', "").to_lowercase();
    match word.strip_prefix('$').or(word.strip_prefix("0x")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

impl Symbols {
    pub(crate) fn new(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let mut symbols: Vec<_> = symbols.into_iter().take(MAX_SYMBOLS).collect();
        symbols.sort_by_key(|symbol| (symbol.address, symbol.size > 0, !symbol.name.starts_with("__")));
        Self(symbols)
    }

    /// Reads an ELF file's symbols, or labels in VICE's format, which `ld65 -Ln` and `acme --vicelabels` write.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_PROGRAM_BYTES)?;
        if bytes.starts_with(elf::MAGIC) {
            return elf::parse(&bytes).map(|linked| linked.symbols).map_err(|cause| Error::in_file(path, cause));
        }
        let text = files::decode_text(&bytes);
        let labels = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).filter_map(|(line, number)| {
            let mut words = line.split_whitespace();
            // Such files may hold other commands for VICE's monitor.
            words.next().filter(|command| command.eq_ignore_ascii_case("al"))?;
            let address = words.next().and_then(|word| u32::from_str_radix(word.rsplit(':').next()?, 16).ok());
            let label = address.zip(words.next()).map(|(address, name)| Symbol {
                name: name.trim_start_matches('.').to_owned(),
                address,
                size: 0,
                is_data: false,
            });
            Some(label.ok_or_else(|| ErrorKind::Input.because("a label reads `al 00080D .name`").at(path, number)))
        });
        let labels = labels.collect::<Result<Vec<_>>>()?;
        if labels.is_empty() {
            return Err(Error::in_file(path, "it has no labels of the form `al 00080D .name`, and is not an ELF file"));
        }
        // Linkers list their sizes and compilers their local labels too. Those would only hide the functions.
        let is_noise = |name: &str| {
            name.starts_with('@')
                || name.starts_with("__") && name.ends_with("__")
                || name.len() == 5 && name.strip_prefix('L').is_some_and(|rest| u16::from_str_radix(rest, 16).is_ok())
        };
        Ok(Self::new(labels.into_iter().filter(|label| !is_noise(&label.name))))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The function or variable that an address lies in.
    pub(crate) fn containing(&self, address: u32) -> Option<&Symbol> {
        let before = &self.0[..self.0.partition_point(|symbol| symbol.address <= address)];
        let sized = before.iter().rev().take(256).find(|symbol| symbol.size > 0);
        // Below $0400 lie single variables.
        let reach = |label: &Symbol| if label.address < 0x400 { 2 } else { LABEL_REACH };
        let label = before.last().filter(|symbol| symbol.size == 0 && address - symbol.address < reach(symbol));
        sized.filter(|symbol| address - symbol.address < symbol.size).or(label)
    }

    pub(crate) fn starting_at(&self, address: u32) -> Option<&Symbol> {
        self.0[..self.0.partition_point(|symbol| symbol.address <= address)].last().filter(|s| s.address == address)
    }

    /// The first symbol's address after an address.
    pub(crate) fn next_after(&self, address: u32) -> Option<u32> {
        self.0.get(self.0.partition_point(|symbol| symbol.address <= address)).map(|symbol| symbol.address)
    }

    /// `name` or `name+12`.
    pub(crate) fn describe(&self, address: u32) -> Option<String> {
        self.starting_at(address).or_else(|| self.containing(address)).map(|symbol| match address - symbol.address {
            0 => symbol.name.clone(),
            offset => format!("{}+{offset}", symbol.name),
        })
    }

    /// The address that a number, `name` or `name+offset` stands for. A Rust name may lack the start of its path, and
    /// a C name its underscore. A guest's `main` is usually inlined into `petri_main`.
    pub(crate) fn resolve(&self, place: &str) -> Result<u32> {
        let invalid = |cause: String| ErrorKind::Input.because(cause);
        let split = place.rsplit_once('+').and_then(|(base, offset)| Some((base, parse_number(offset)?)));
        let (base, offset) = split.unwrap_or((place, 0));
        let base = match parse_number(base) {
            Some(address) => address,
            None => self.find(base).map_err(invalid)?.into(),
        };
        base.saturating_add(offset).try_into().map_err(|_| invalid(format!("{} is not an address", quoted(place))))
    }

    fn find(&self, name: &str) -> std::result::Result<u32, String> {
        if let Some(exact) = self.0.iter().find(|symbol| symbol.name == name) {
            return Ok(exact.address);
        }
        let abbreviates = |full: &str| {
            full.strip_suffix(name).is_some_and(|start| matches!(start, "_" | "petri_") || start.ends_with("::"))
        };
        let mut found: Vec<_> = self.0.iter().filter(|symbol| abbreviates(&symbol.name)).collect();
        if found.len() > 1 {
            found.retain(|symbol| !symbol.name.starts_with("petri_") || symbol.name.contains("::"));
        }
        match found[..] {
            [one] => Ok(one.address),
            [first, second, ..] => Err(format!("{} may be `{}` or `{}`", quoted(name), first.name, second.name)),
            [] if self.is_empty() => Err(format!(
                "{} is not a number, and the program has no symbols; run its source or ELF file, or give --symbols",
                quoted(name)
            )),
            [] => {
                let short = self.0.iter().filter_map(|symbol| symbol.name.rsplit("::").next());
                Err(format!("there is no symbol {}{}", quoted(name), suggestion(name, short)))
            }
        }
    }
}
