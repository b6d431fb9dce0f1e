//! Compiles stock `no_std` Rust to programs for the Atari ST and the Commodore 64.
//!
//! rustc turns the program into one file of optimised LLVM IR (`driver`). We read that (`llvm`) into our own form
//! (`ir`), keep what the start-up code can reach (`program`), lower it (`passes`), and hand it to a back end (`m68k`,
//! `mos6502`), which selects instructions, allocates registers (`codegen`) and links.

mod analysis;
mod codegen;
mod driver;
mod elf;
mod error;
mod interpreter;
mod ir;
mod llvm;
mod m68k;
mod mos6502;
mod passes;
mod program;
mod runtime;
mod target;

use std::ops::Range;
use std::path::Path;

pub use driver::new_project;
pub use error::{Error, Item};
pub use target::Target;

/// How to build a guest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub machine: Target,
    /// rustc's `opt-level`. By default a single file gets 3, and a package what its release profile says.
    pub opt_level: Option<String>,
    /// By default a single file has none, and a package follows its release profile.
    pub overflow_checks: Option<bool>,
    /// Checks the IR after every pass, and proves every allocation of registers and frames.
    pub verify: bool,
    /// Links ST firmware instead of a GEMDOS program.
    pub rom: Option<Rom>,
}

impl Options {
    /// The defaults for a machine.
    pub fn new(machine: Target) -> Self {
        Self { machine, ..Self::default() }
    }

    /// The same with [`verify`](Self::verify) on.
    pub fn verified(machine: Target) -> Self {
        Self { verify: true, ..Self::new(machine) }
    }
}

/// Where firmware lives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rom {
    /// The address of `_start`, which code and constants follow.
    pub origin: u32,
    /// The memory for statics.
    pub ram: Range<u32>,
}

impl Rom {
    pub fn new(origin: u32, ram: Range<u32>) -> Self {
        Self { origin, ram }
    }
}

/// A compiled guest, in each of its forms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// A relocatable GEMDOS program, a C64 program with its `SYS` line, or a ROM image.
    pub prg: Vec<u8>,
    /// The same code for fixed addresses, with symbols.
    pub elf: Vec<u8>,
    pub assembly: String,
    /// The IR that the back end was given.
    pub ir: String,
    /// The functions and statics, in the order of their addresses.
    pub items: Vec<Item>,
}

/// Builds a Cargo package, given by its folder or its manifest, or a single `.rs` file.
///
/// rustc and Cargo write their messages to stderr.
pub fn build(source: &Path, options: &Options) -> Result<Program, Error> {
    stages::compile(&stages::front_end(source, options)?, options)
}

/// The steps of [`build`] one by one, for Petri's own tests and tools. They may change in any release.
#[doc(hidden)]
pub mod stages {
    pub use crate::driver::{LlvmIr, cargo, front_end, native};
    pub use crate::interpreter::Outcome;

    use crate::{Error, Options, Program, Target, elf, interpreter, ir, llvm, m68k, mos6502, passes, program};

    /// The names of the passes, in order.
    pub fn passes() -> impl ExactSizeIterator<Item = &'static str> {
        passes::PIPELINE.iter().map(|&(name, _)| name)
    }

    fn module(input: &LlvmIr, target: Target) -> ir::Module {
        let mut module = ir::Module::default();
        [&input.program, &input.runtime].iter().for_each(|text| llvm::read(text, target, &mut module));
        module
    }

    pub fn compile(input: &LlvmIr, options: &Options) -> Result<Program, Error> {
        let mut module = module(input, options.machine);
        if options.machine == Target::C64 {
            mos6502::substitute_routines(&mut module);
        }
        let whole = program::lower(module, options, passes::PIPELINE)?;
        let ir = whole.to_string();
        let image = match options.machine {
            Target::St => m68k::link(&whole, options)?,
            Target::C64 => mos6502::link(whole, options)?,
        };
        Ok(Program {
            elf: elf::write(&image, options.machine),
            prg: image.file,
            assembly: image.listing,
            ir,
            items: image.items,
        })
    }

    /// Runs a guest that only computes and prints, as it is after so many passes.
    pub fn interpret(input: &LlvmIr, options: &Options, passes: usize) -> Result<Outcome, Error> {
        let whole = program::lower(module(input, options.machine), options, &passes::PIPELINE[..passes])?;
        interpreter::run(&whole).map_err(Error::Internal)
    }

    /// Reads any text as LLVM IR, and returns how many functions it understood.
    pub fn read(text: &str, target: Target) -> usize {
        let mut module = ir::Module::default();
        llvm::read(text, target, &mut module);
        module.functions.len()
    }
}
