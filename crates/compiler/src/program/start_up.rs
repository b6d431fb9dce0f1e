//! The assembly that every program gets: start-up, stacks, and long copies.

use std::path::PathBuf;

use petri_assembler::{M68000, Mos6502, Source, parse_with_files};

use super::START;
use super::assembly::Block;
use crate::ir::{Assembly, Module};
use crate::{Error, Options, Target};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../runtime/", $name)))),*] };
}

const ST: &[(&str, &str)] = files!["st/start.s", "st/support.s", "st/say.s", "st/fill.s", "st/copy.s", "st/heap.s"];
const C64: &[(&str, &str)] = files![
    "c64/start.s",
    "c64/sections.s",
    "c64/write.s",
    "c64/say.s",
    "c64/digits.s",
    "c64/support.s",
    "c64/heap.s",
    "c64/stack.s",
    "c64/push.s"
];

/// Adds the runtime's assembly to the program's, and reads all of it.
///
/// A program that has a `_start` of its own, as firmware does, keeps it.
pub fn add_assembly(module: &mut Module, options: &Options) -> Result<Vec<Block>, Error> {
    let settings = format!("PETRI_PLACES_SECTIONS = {} ", u8::from(module.places_sections()));
    let read = |block: Assembly| Ok((Block::read(&block, options.machine)?, block));
    let files = if options.machine == Target::St { ST } else { C64 }.iter().map(|&(name, text)| Assembly {
        name: format!("runtime/{name}"),
        // The first line is a comment, so the numbers of lines stay.
        text: if name == "c64/start.s" { settings.clone() + text } else { text.into() },
        folder: Default::default(),
        is_runtime: true,
    });
    let mut ours = files.map(read).collect::<Result<Vec<_>, Error>>()?;
    let theirs = std::mem::take(&mut module.assembly).into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;
    let starts = |block: &Block| block.defines.iter().any(|name| **name == *START);
    ours.retain(|(own, _)| !starts(own) || !theirs.iter().any(|(block, _)| starts(block)));
    let blocks;
    (blocks, module.assembly) = ours.into_iter().chain(theirs).unzip();
    Ok(blocks)
}

/// What the program's assembly reads with `.incbin`.
pub fn included_files(module: &Module, machine: Target) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for block in &module.assembly {
        let source = Source { name: &block.name, text: &block.text };
        let mut note = |name: &str| {
            files.push(block.folder.join(name));
            Ok(Vec::new())
        };
        // Its faults are reported when it is read in earnest.
        match machine {
            Target::St => drop(parse_with_files::<M68000>(&source, &mut note)),
            Target::C64 => drop(parse_with_files::<Mos6502>(&source, &mut note)),
        }
    }
    files
}
