//! The hottest arithmetic helpers, in assembly. They keep a bit in the carry from one round to the next, which Rust cannot say.
//!
//! Each stands in for the runtime's function of the same name, which the 68000 and the IR interpreter go on using. It
//! has the standard convention. Its `; cells:` line names the standard cells in order, so arguments and results come first.

use petri_assembler::{Item, Mos6502, Source, parse};

use super::FIRST_FREE_CELL;
use super::addresses::Addresses;
use crate::Error;
use crate::codegen::{Arg, Code, Inst, Location, Op};
use crate::ir::{Block, Exit, Module, Operand, Symbol};
use crate::link::Line;

/// A routine is its own file, unless it names the files that it is made of.
macro_rules! routines {
    (@text $name:literal) => { include_str!(concat!($name, ".s")) };
    (@text $name:literal $($part:literal)+) => { concat!($(include_str!(concat!($part, ".s"))),+) };
    ($($name:literal $(= [$($part:literal),+])?),*) => { &[$((concat!("petri_", $name), routines!(@text $name $($($part)+)?))),*] };
}

const ROUTINES: &[(&str, &str)] = routines![
    "divide_u8",
    "divide_u16",
    "divide_u32",
    "mul_u8",
    "mul_u16",
    "mul_u32",
    "mul_wide_u8",
    "mul_wide_u16",
    "shl_u16",
    "shr_u16",
    "shr_i16",
    "add_f32" = ["add_f32", "pack_f32"],
    "mul_f32" = ["unpack_f32", "mul_f32", "pack_f32"],
    "div_f32" = ["unpack_f32", "div_f32", "pack_f32"],
    "u32_to_f32" = ["u32_to_f32", "from_integer", "pack_f32"],
    "i32_to_f32" = ["i32_to_f32", "from_integer", "pack_f32"],
    "f32_to_u32" = ["to_integer", "f32_to_u32"],
    "f32_to_i32" = ["to_integer", "f32_to_i32"]
];

/// How often a call is taken to use each cell: once for each bit of a word.
const USES: f32 = 16.0;

/// Leaves only the signature of each function that has a routine.
pub fn substitute(module: &mut Module) {
    for &(name, text) in ROUTINES {
        let Some(function) = module.symbols.find(name).and_then(|symbol| module.functions.get_mut(&symbol)) else {
            continue;
        };
        let exit = Exit::Return(function.signature.results.iter().map(|&bits| Operand::Undefined(bits)).collect());
        function.blocks = vec![Block { params: function.blocks[0].params.clone(), exit, ..Block::default() }];
        function.slots.clear();
        function.assembly = Some(text);
    }
}

fn cells(text: &str) -> impl Iterator<Item = (u16, &str)> {
    let names = text.lines().filter_map(|line| line.strip_prefix("; cells:")).flat_map(str::split_whitespace);
    (FIRST_FREE_CELL..).zip(names)
}

/// Lets callers and the zero page see the cells that a routine uses.
pub fn claim_cells(text: &str, code: &mut Code) {
    let targets = cells(text).map(|(cell, _)| Arg::at(Location::Cell(cell))).collect();
    code.blocks[0].append(Inst::new(Op::Barrier, 8, Vec::new(), targets));
    code.blocks[0].frequency = USES;
}

pub fn emit(addresses: &Addresses, symbol: Symbol, text: &str) -> Result<Vec<Line<Mos6502>>, Error> {
    let (label, context) = (addresses.whole.label(symbol), addresses.contexts[&symbol]);
    let places = cells(text)
        .map(|(cell, name)| Item::Define(format!("{label}@{name}").into(), addresses.cell(context, cell.into())));
    // The label gives the local names their scope. The linker writes it.
    let body = parse(&Source { name: label, text: &format!("{label}: {text}") })?;
    Ok(places.chain(body.into_iter().skip(1).map(|statement| statement.item)).map(Line::from).collect())
}
