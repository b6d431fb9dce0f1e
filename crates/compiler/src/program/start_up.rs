//! The assembly that every program gets: start-up, stacks, and long copies.

use super::assembly::Block;
use crate::ir::{Assembly, Module};
use crate::{Error, Options, Target};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../runtime/", $name)))),*] };
}

const ST: &[(&str, &str)] = files!["st/start.s", "st/support.s", "st/fill.s", "st/copy.s", "st/heap.s"];
const C64: &[(&str, &str)] =
    files!["c64/start.s", "c64/sections.s", "c64/write.s", "c64/support.s", "c64/heap.s", "c64/stack.s", "c64/push.s"];

/// Adds the runtime's assembly to the program's, and reads all of it.
///
/// The first release's petri-guest has blocks of the runtime in it, and ours replace them. A program that has any other
/// `_start`, as firmware does, keeps it.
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
    let mut theirs = std::mem::take(&mut module.assembly).into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;
    let both_define = |a: &Block, b: &Block, prefix: &str| {
        a.defines.iter().any(|name| name.starts_with(prefix) && b.defines.contains(name))
    };
    theirs.retain(|(block, _)| !ours.iter().any(|(own, _)| both_define(own, block, "petri_")));
    ours.retain(|(own, _)| !theirs.iter().any(|(block, _)| both_define(own, block, "_start")));
    let blocks;
    (blocks, module.assembly) = ours.into_iter().chain(theirs).unzip();
    Ok(blocks)
}
