//! Links a relocatable GEMDOS program, or a ROM.
//!
//! GEMDOS loads a program at any even address. Statics that ask for more lie together, aligned relative to the start
//! of the program. Start-up code moves them up until they are truly aligned, and corrects the references in a table.

use std::collections::HashMap;

use petri_assembler::{Assembled, Expr, Item, M68000, Operator};

use super::Compiled;
use crate::ir::{Static, Symbol};
use crate::program::{Image, Listing, STACK_OVERFLOW, Whole};
use crate::{Error, Options, Rom, Target};

/// Where Petri's ST puts the first program's text, and so where ELF files are linked.
const ORIGIN: u32 = 0x1_0100;
/// What is left of 1 MB after the system and the screen.
const MEMORY: u32 = 0xf_8000 - ORIGIN;
/// Stack for interrupts and TOS, beyond what the program's own frames need.
const STACK_MARGIN: u32 = 8 * 1024;
const RECURSION_STACK: u32 = 192 * 1024;

pub fn is_over_aligned(data: &Static) -> bool {
    data.align > 2
}

pub fn link(whole: &Whole, options: &Options) -> Result<Image, Error> {
    let guards = options.rom.is_none() && whole.module.symbols.find(STACK_OVERFLOW).is_some();
    let mut compiled = super::compile(whole, guards, options.verify).map_err(Error::Internal)?;
    let mut listing = Listing::new(whole);
    listing.label("__text_start");
    listing.assembly(2)?;
    for (symbol, _) in whole.functions() {
        listing.function(
            symbol,
            compiled.get_mut(&symbol).map(|function| std::mem::take(&mut function.items)).unwrap_or_default(),
        );
    }
    listing.label("__text_end");
    whole.statics().for_each(|(symbol, data)| listing.note(symbol, Some(data.size), false));
    let needed: u64 = whole.statics().map(|(_, data)| u64::from(data.size)).sum();
    if needed > MEMORY.into() {
        return Err(Error::TooLarge {
            machine: Target::St,
            needed,
            available: MEMORY,
            items: listing.unplaced_items(),
        });
    }
    match &options.rom {
        Some(rom) => link_rom(whole, listing, rom),
        None => link_program(whole, listing, &compiled),
    }
}

/// Places statics one after the other from `start`, and returns where they end.
fn place<'a>(
    whole: &Whole,
    listing: &mut Listing<M68000>,
    start: &str,
    statics: impl Iterator<Item = (Symbol, &'a Static)>,
) -> Expr {
    let mut offset = 0_u32;
    for (symbol, data) in statics {
        offset = offset.next_multiple_of(data.align.max(2));
        listing.define(whole.label(symbol), Expr::symbol(start).plus(offset.into()));
        offset += data.size.next_multiple_of(2);
    }
    Expr::symbol(start).plus(offset.into())
}

/// Adds the first values of statics in the same arrangement as `place` gives them.
fn fill<'a>(whole: &Whole, listing: &mut Listing<M68000>, statics: impl Iterator<Item = (Symbol, &'a Static)>) {
    let mut offset = 0_u32;
    for (symbol, data) in statics {
        let gap = offset.next_multiple_of(data.align.max(2)) - offset;
        listing.push(Item::Fill { count: i64::from(gap).into(), value: 0.into() });
        listing.contents(&format!("{}@first", whole.label(symbol)), data);
        offset += gap + data.size;
    }
    listing.push(Item::Align(2.into()));
}

/// The distance from `from` up to a multiple of `align` past the start of the program.
fn gap_to(align: u32, from: Expr) -> Expr {
    Expr::symbol("__text_start").binary(Operator::Subtract, from).binary(Operator::And, (i64::from(align) - 1).into())
}

fn link_program(
    whole: &Whole,
    mut listing: Listing<M68000>,
    compiled: &HashMap<Symbol, Compiled>,
) -> Result<Image, Error> {
    let group = |zero: bool, aligned: bool| {
        let mut group: Vec<_> =
            whole.statics().filter(|(_, data)| data.is_zero() == zero && is_over_aligned(data) == aligned).collect();
        // Small statics come first, where the code can reach them relative to itself.
        group.sort_by_key(|(_, data)| data.size > 256);
        group.into_iter()
    };
    let alignment = |zero| group(zero, true).map(|(_, data)| data.align).max().unwrap_or(2);
    let most_aligned = alignment(false).max(alignment(true));
    listing.label("__data_start");
    place(whole, &mut listing, "__data_start", group(false, false));
    fill(whole, &mut listing, group(false, false));
    listing.label("__references");
    listing.define("__references_size", 0);
    listing.push(Item::Fill { count: Expr::symbol("__references_size"), value: 0.into() });
    listing.push(Item::Fill { count: gap_to(alignment(false), Expr::Here), value: 0.into() });
    listing.label("__aligned_start");
    fill(whole, &mut listing, group(false, true));
    listing.label("__bss_start");
    listing.define("__alignment", i64::from(most_aligned));
    listing.define("__moved_by", 0);
    let moved = |start: Expr| start.binary(Operator::Add, Expr::symbol("__moved_by"));
    listing.define("__aligned_data", moved(Expr::symbol("__aligned_start")));
    place(whole, &mut listing, "__aligned_data", group(false, true));
    let bss = Expr::symbol("__bss_start");
    listing.define("__aligned_gap", gap_to(alignment(true), bss.clone()));
    listing.define("__aligned_bss", moved(bss.binary(Operator::Add, Expr::symbol("__aligned_gap"))));
    let end = place(whole, &mut listing, "__aligned_bss", group(true, true));
    listing.define(
        "__plain_bss",
        end.binary(Operator::Subtract, Expr::symbol("__moved_by")).plus(i64::from(most_aligned) - 2),
    );
    let end = place(whole, &mut listing, "__plain_bss", group(true, false));
    listing.define("__bss_end", end);
    let stack = define_stack(whole, &mut listing, compiled);

    let mut assembled = listing.assemble(ORIGIN)?;
    let mut items = listing.items(&assembled);
    if most_aligned > 2 {
        let count = moving_references(&mut listing)?.1.len();
        listing.redefine("__references_size", 4 * count as i64);
        let (mut linked, references) = moving_references(&mut listing)?;
        let table = (linked.symbols["__references"] - ORIGIN) as usize;
        linked.bytes.splice(table..table + 4 * count, references.iter().flat_map(|offset| offset.to_be_bytes()));
        // Symbols tell where the statics are once the program runs.
        listing.redefine("__moved_by", (ORIGIN.wrapping_neg() % most_aligned).into());
        items = listing.items(&listing.assemble(ORIGIN)?);
        listing.redefine("__moved_by", 0);
        assembled = linked;
    }
    let needed = u64::from(assembled.symbols["__stack_top"] - ORIGIN);
    if needed > MEMORY.into() {
        items.push(crate::Item { name: "the stack".into(), address: 0, size: stack, is_code: false });
        return Err(Error::TooLarge { machine: Target::St, needed, available: MEMORY, items });
    }
    let zeroed = assembled.symbols["__bss_end"] - assembled.symbols["__bss_start"];
    let file = gemdos_file(&assembled, zeroed);
    Ok(Image { file, memory: assembled.bytes, origin: ORIGIN, entry: ORIGIN, zeroed, items, listing: listing.text() })
}

/// The stack follows the statics. Recursive functions stop where there is still room for any other chain of calls.
fn define_stack(whole: &Whole, listing: &mut Listing<M68000>, compiled: &HashMap<Symbol, Compiled>) -> u32 {
    let end_of = |function, start: u32| start.saturating_add(compiled[&function].stack).min(1 << 28);
    let ends = whole.calls.stack_frames(end_of);
    let recursive = ends.iter().filter(|(function, _)| whole.calls.is_recursive(**function));
    let reserve = recursive.map(|(_, &end)| end).max().unwrap_or(0) + STACK_MARGIN;
    // Each handler that assembly names can run on top of the others.
    let chains: u32 = whole.named_in_assembly.iter().map(|root| ends[root]).fold(0, u32::saturating_add).min(1 << 28);
    let size = reserve + chains + if whole.calls.has_recursion() { RECURSION_STACK } else { 0 };
    listing.define("__stack_limit", Expr::symbol("__bss_end").plus(reserve.into()));
    listing.define("__stack_top", Expr::symbol("__bss_end").plus(size.into()));
    size
}

/// Assembles the program, and finds the addresses in it that change when the aligned statics move.
fn moving_references(listing: &mut Listing<M68000>) -> Result<(Assembled, Vec<u32>), Error> {
    listing.redefine("__moved_by", 2);
    let moved = listing.assemble(ORIGIN)?;
    listing.redefine("__moved_by", 0);
    let resting = listing.assemble(ORIGIN)?;
    let differs = |offset: &u32| moved.bytes[*offset as usize..][..4] != resting.bytes[*offset as usize..][..4];
    let references = resting.relocations.iter().copied().filter(differs).collect();
    Ok((resting, references))
}

fn gemdos_file(assembled: &Assembled, zeroed: u32) -> Vec<u8> {
    const MAGIC: [u8; 2] = [0x60, 0x1a];
    /// In the relocation table, 1 skips this far.
    const SKIP: u32 = 254;
    let text = assembled.symbols["__text_end"] - ORIGIN;
    let mut file = MAGIC.to_vec();
    file.extend(
        [text, assembled.bytes.len() as u32 - text, zeroed, 0, 0, 0].iter().flat_map(|field| field.to_be_bytes()),
    );
    file.extend([0, 0]);
    let start = file.len();
    file.extend(&assembled.bytes);
    for &offset in &assembled.relocations {
        let field = file[start + offset as usize..].first_chunk_mut().expect("a relocation covers four bytes");
        *field = u32::from_be_bytes(*field).wrapping_sub(ORIGIN).to_be_bytes();
    }
    file.extend(assembled.relocations.first().unwrap_or(&0).to_be_bytes());
    for pair in assembled.relocations.windows(2) {
        let skips = (pair[1] - pair[0] - 1) / SKIP;
        file.extend(std::iter::repeat_n(1, skips as usize));
        file.push((pair[1] - pair[0] - skips * SKIP) as u8);
    }
    file.push(0);
    file
}

fn link_rom(whole: &Whole, mut listing: Listing<M68000>, rom: &Rom) -> Result<Image, Error> {
    for (symbol, data) in whole.statics().filter(|(_, data)| data.constant) {
        listing.push(Item::Align(i64::from(data.align.max(2)).into()));
        listing.contents(whole.label(symbol), data);
    }
    let variables = |zero: bool| whole.statics().filter(move |(_, data)| !data.constant && data.is_zero() == zero);
    listing.push(Item::Align(2.into()));
    listing.label("__data_load");
    fill(whole, &mut listing, variables(false));
    listing.define("__data_start", i64::from(rom.ram.start));
    let end = place(whole, &mut listing, "__data_start", variables(false));
    listing.define("__data_end", end.clone());
    let align = i64::from(variables(true).map(|(_, data)| data.align).max().unwrap_or(2).max(2));
    listing.define("__bss_start", end.plus(align - 1).binary(Operator::And, (-align).into()));
    let end = place(whole, &mut listing, "__bss_start", variables(true));
    listing.define("__bss_end", end);
    let assembled = listing.assemble(rom.origin)?;
    let (items, needed) = (listing.items(&assembled), assembled.symbols["__bss_end"] - rom.ram.start);
    if needed as usize > rom.ram.len() {
        return Err(Error::TooLarge {
            machine: Target::St,
            needed: needed.into(),
            available: rom.ram.len() as u32,
            items,
        });
    }
    let (file, origin) = (assembled.bytes, rom.origin);
    Ok(Image { memory: file.clone(), file, origin, entry: origin, zeroed: 0, items, listing: listing.text() })
}
