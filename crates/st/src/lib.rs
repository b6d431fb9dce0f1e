//! A cycle-exact Atari ST with 1 MB of RAM and a monochrome monitor.
//!
//! [`St`] runs a program on Petri's own firmware, or boots a TOS image. Use it through [`petri_machine::Machine`].

mod acia;
mod bus;
mod clock;
/// Open only so that the public test vectors can run on it. It may change in any release.
#[doc(hidden)]
pub mod cpu;
mod crash;
mod disassembler;
mod dma;
mod error;
mod host;
mod ikbd;
mod loader;
mod machine;
mod mfp;
mod mmu;
mod rom;
mod shifter;
mod ym2149;

use std::path::PathBuf;
use std::time::SystemTime;

pub use disassembler::disassemble;
pub use error::LoadError;
pub use ikbd::has_key;
pub use loader::{is_program, text_of};
pub use machine::St;

/// What a program finds around it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The folder that is drive C. It must exist. Without one, file calls fail.
    pub drive: Option<PathBuf>,
    /// The parameters of a `.ttp` program.
    pub command_line: String,
    /// The time at the start. Without one it is noon on 1 January 1989, so that runs repeat.
    pub clock: Option<SystemTime>,
}

impl Options {
    /// The defaults, with a folder as drive C.
    pub fn with_drive(folder: impl Into<PathBuf>) -> Self {
        Self { drive: Some(folder.into()), ..Self::default() }
    }
}
