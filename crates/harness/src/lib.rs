//! Runs programs on Petri's machines, plays scripts on them, and compares their frames.
//!
//! [`Guest`] does from a Rust test what a scenario does from a script:
//!
//! ```no_run
//! # fn main() -> petri_harness::Result<()> {
//! let mut game = petri_harness::Guest::boot("game.prg")?;
//! game.settle()?;
//! game.click(349, 361)?;
//! game.settle()?;
//! game.expect("tests/first-move.png")
//! # }
//! ```

mod compare;
mod crash;
mod debugger;
mod elf;
mod error;
mod files;
mod gemdos_symbols;
mod golden;
mod guest;
mod interrupt;
mod listing;
mod palettes;
mod picture;
mod player;
mod profile;
mod program;
mod record;
mod script;
mod session;
mod suite;
mod symbols;
mod video;

pub use error::{Error, ErrorKind, Result};
pub use guest::Guest;
pub use petri_machine::{Frame, Stats};

/// What the `petri` binaries are made of. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::compare::{Area, Difference};
    pub use crate::debugger::Debugger;
    pub use crate::files::{read, write, write_with_folders};
    pub use crate::golden::Goldens;
    pub use crate::interrupt::{interrupt, is_interrupted};
    pub use crate::listing::write_listing;
    pub use crate::picture::{Picture, encode_frame};
    pub use crate::player::{Player, START_UP_FRAMES};
    pub use crate::program::{Computer, MAX_PROGRAM_BYTES, Program, Setup};
    pub use crate::record::Recorder;
    pub use crate::script::{Action, Script};
    pub use crate::session::{Audience, NO_END_FRAMES, Session};
    pub use crate::suite::{Launcher, Outcome, Shard, Suite, annotations, html_report, junit_report};
    pub use crate::symbols::Symbols;
    pub use crate::video::Video;
}
