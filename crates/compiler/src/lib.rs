//! Compiles stock `no_std` Rust to programs for the Atari ST and the Commodore 64.
//!
//! rustc turns the program into one file of optimised LLVM IR (`driver`). We read that (`llvm`) into our own form
//! (`ir`), keep what the start-up code can reach (`program`), lower it (`passes`), and hand it to a back end (`m68k`,
//! `mos6502`), which selects instructions, allocates registers (`codegen`) and describes the machine's memory to the
//! linker (`link`).

mod analysis;
mod assets;
mod bit_set;
mod codegen;
mod driver;
mod error;
mod interpreter;
mod ir;
mod layout;
mod link;
mod llvm;
mod lower;
mod m68k;
mod medium;
mod mos6502;
mod panics;
mod passes;
mod profile;
mod program;
mod records;
mod runtime;
#[doc(hidden)]
pub mod ship;
mod source;
#[doc(hidden)]
pub mod stages;

use std::ops::Range;
use std::path::Path;

pub use driver::{Template, edited_files, new_project, new_project_from, update_project};
pub use error::{Error, Item};
pub use medium::Medium;
pub use petri_machine::Computer as Target;

/// How to build a guest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub machine: Target,
    /// rustc's `opt-level`. By default a single file gets 3, and a package what its release profile says.
    pub opt_level: Option<String>,
    /// By default a single file has none, and a package follows its release profile.
    pub overflow_checks: Option<bool>,
    /// The optional passes to leave out, to see what they gain or whether one is at fault.
    pub without_passes: Vec<String>,
    /// What a run of this program has shown to be hot.
    #[doc(hidden)]
    pub profile: Option<stages::Profile>,
    /// What the program will be shipped on.
    pub medium: Medium,
    /// Links ST firmware instead of a GEMDOS program.
    pub rom: Option<Rom>,
    /// The package's binary or example to build. By default, the one that `cargo run` would.
    pub bin: Option<String>,
    pub example: Option<String>,
    /// As for Cargo. A single file sees them in `cfg(feature = …)` too.
    pub features: Vec<String>,
    pub no_default_features: bool,
}

impl Options {
    /// The defaults for a machine.
    pub fn new(machine: Target) -> Self {
        Self { machine, ..Self::default() }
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
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Program {
    /// A relocatable GEMDOS program, a C64 program with its `SYS` line, or a ROM image.
    pub prg: Vec<u8>,
    /// A cartridge's banks from the second on, if `prg` is only the part that goes to RAM.
    pub banks: Vec<Vec<u8>>,
    /// Whether it reads a cartridge's files, and whether it writes any.
    pub reads_flash: bool,
    pub saves_to_flash: bool,
    /// The same code for fixed addresses, with symbols and DWARF.
    pub elf: Vec<u8>,
    /// Its text, with the source lines as comments.
    pub assembly: String,
    /// Where everything lies.
    pub map: String,
    /// What was built otherwise than the source asks.
    pub warnings: Vec<String>,
    /// The IR that the back end was given.
    pub ir: String,
    /// The functions and statics, in the order of their addresses. A build that was remembered has only the map.
    #[serde(skip)]
    pub items: Vec<Item>,
    /// Its sources, with the files that they include or name as assets.
    pub inputs: Vec<std::path::PathBuf>,
    /// The files that it loads from its drive, by their names: stored assets and overlays.
    pub files: std::collections::BTreeMap<String, Vec<u8>>,
    probes: Vec<profile::Probed>,
}

/// Builds a Cargo package, given by its folder or its manifest, or a single `.rs` file.
///
/// rustc and Cargo write their messages to stderr.
pub fn build(source: &Path, options: &Options) -> Result<Program, Error> {
    stages::compile(&stages::front_end(source, options)?, options)
}
