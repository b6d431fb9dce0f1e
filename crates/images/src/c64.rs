//! The C64's firmware and its drive's, as one image. `crates/c64/src/roms.rs` takes it apart again.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use petri_assembler::{Item, Mos6502, Source, Statement, lay_out, parse};

use crate::character_rom::character_rom;

const DRIVE: [&str; 6] = ["names", "dos", "serial", "jobs", "gcr", "mechanism"];
/// The KERNAL's table of calls, whose entries have no `.org` each.
const CALLS: std::ops::RangeInclusive<u32> = 0xff81..=0xfff3;

/// In order: the ROMs at $A000 and $E000, the characters, the ROM at $E000 for a machine with a drive, and the drive's
/// ROM; a bit for each address from $A000 that is an entry, and the same for the drive's; and the tune player, for
/// pages 1 and 2, from which any other follows.
pub fn firmware(folder: &Path) -> Result<Vec<u8>> {
    let system = |variant| {
        let parts = [
            "names", "basic", "screen", "keyboard", "serial", "input", "channels", variant, "files", "clock",
            "devices", "system",
        ];
        read(folder, &parts)
    };
    let (alone, drive) = (system("alone")?, read(&folder.join("drive"), &DRIVE)?);
    let [memory, attached] = [lay_out(&alone, 0xa000)?.bytes, lay_out(&system("attached")?, 0xa000)?.bytes];
    let player = |origin| {
        let mut page = lay_out(&read(folder, &["player"])?, origin)?.bytes;
        page.resize(0x100, 0);
        anyhow::Ok(page)
    };
    Ok([
        &memory[..0x2000],
        &memory[0x4000..],
        &character_rom(&text(folder, "font.txt")?),
        &attached[0x4000..],
        &lay_out(&drive, 0xc000)?.bytes,
        &bitmap(entries(&alone).chain(CALLS.step_by(3))),
        &bitmap(entries(&drive)),
        &player(0x100)?,
        &player(0x200)?,
    ]
    .concat())
}

fn text(folder: &Path, name: &str) -> Result<String> {
    fs::read_to_string(folder.join(name)).with_context(|| format!("reading {name}"))
}

fn read(folder: &Path, parts: &[&str]) -> Result<Vec<Statement<Mos6502>>> {
    let mut statements = Vec::new();
    for name in parts.iter().map(|part| format!("{part}.s")) {
        statements.extend(parse(&Source { name: &name, text: &text(folder, &name)? })?);
    }
    Ok(statements)
}

/// The addresses of the `.org`s that code follows.
fn entries(statements: &[Statement<Mos6502>]) -> impl Iterator<Item = u32> {
    let items = || statements.iter().map(|statement| &statement.item).filter(|item| item.defines().is_none());
    items().zip(items().skip(1)).filter_map(|pair| match pair {
        (Item::Origin(petri_assembler::Expr::Number(address)), Item::Instruction(_)) => Some(*address as u32),
        _ => None,
    })
}

fn bitmap(addresses: impl Iterator<Item = u32>) -> Vec<u8> {
    let mut bits = vec![0; (0x1_0000 - 0xa000) / 8];
    addresses.map(|address| address as usize - 0xa000).for_each(|offset| bits[offset / 8] |= 1 << (offset % 8));
    bits
}
