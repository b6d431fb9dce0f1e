//! The label files of 6502 tools.
//!
//! | tool | a line |
//! |---|---|
//! | `ld65 -Ln`, `acme --vicelabels` | `al 00080D .start` |
//! | `acme -l`, `64tass -l` | `start = $80d` |
//! | KickAssembler's `.sym` | `.label start=$80d`, inside any `.namespace name {` |
//! | `dasm -s` | `start  080d  (R )`, below `--- Symbol List` |
//! | `ld65 -m` | `start  00080D RLA`, twice a line below `Exports list by name:` |

use std::path::Path;

use crate::symbols::{Symbol, Symbols, is_noise};
use crate::{Error, ErrorKind, Result, text};

/// The tables whose lines say nothing about themselves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    None,
    Dasm,
    Exports,
}

/// `path` names the file in messages.
pub fn parse(path: &Path, file: &[u8]) -> Result<Symbols> {
    let (mut labels, mut table, mut scopes) = (Vec::new(), Table::None, Vec::new());
    for (line, number) in text::decode(file).lines().map(str::trim).zip(1..) {
        let words: Vec<_> = line.split_whitespace().collect();
        match (table, &words[..]) {
            (_, ["---", kind, ..]) => table = if *kind == "Symbol" { Table::Dasm } else { Table::None },
            (_, [_, "list" | "list:", ..]) if line.ends_with(':') => {
                table = if line.starts_with("Exports list by name") { Table::Exports } else { Table::None };
            }
            (Table::Dasm, [name, address, ..]) => labels.extend(label(name, hexadecimal(address))),
            (Table::Exports, _) => {
                labels.extend(
                    words.as_chunks().0.iter().filter_map(|[name, address, _]| label(name, hexadecimal(address))),
                );
            }
            // The address may follow a memory space, such as `C:`.
            (_, [command, rest @ ..]) if command.eq_ignore_ascii_case("al") && !line.contains('=') => {
                let address = rest.first().and_then(|address| hexadecimal(address.rsplit(':').next()?));
                let malformed = || ErrorKind::Input.because("a label reads `al 00080D .name`").at(path, number);
                labels.push(rest.get(1).and_then(|name| label(name, address)).ok_or_else(malformed)?);
            }
            (_, [".namespace", name, ..]) => scopes.push(name.trim_end_matches('{').to_owned()),
            (_, ["}"]) => drop(scopes.pop()),
            _ => labels.extend(assignment(line, &mut scopes)),
        }
    }
    if labels.is_empty() {
        let cause = "it is not an ELF file, and has no labels as cc65, ACME, 64tass, DASM or KickAssembler list them";
        return Err(Error::in_file(path, cause));
    }
    Ok(Symbols::new(labels.into_iter().filter(|label| !is_noise(&label.name))))
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}

fn label(name: &str, address: Option<u32>) -> Option<Symbol> {
    Some(Symbol { name: name.trim_start_matches('.').to_owned(), address: address?, size: 0, is_data: false })
}

/// A label with a brace after it is a scope for those that follow.
fn assignment(line: &str, scopes: &mut Vec<String>) -> Option<Symbol> {
    /// Deeper than anyone nests them. It bounds the length of a name.
    const SCOPES_NAMED: usize = 8;
    let (name, value) = line.split(';').next()?.split_once('=')?;
    let name = name.trim_start_matches(".label ").trim_start_matches("!addr").trim_end_matches(':').trim();
    let address = text::parse_number(value.trim_end_matches(['{', ' ', '\t']).trim()).and_then(|it| it.try_into().ok());
    let path: Vec<_> = scopes.iter().map(String::as_str).take(SCOPES_NAMED).chain([name]).collect();
    let found = label(&path.join("."), address).filter(|_| !name.is_empty() && !name.contains(char::is_whitespace));
    scopes.extend(line.ends_with('{').then(|| name.to_owned()));
    found
}
