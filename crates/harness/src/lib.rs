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

mod computer;
mod debugger;
mod describe;
mod error;
mod files;
mod guest;
mod interrupt;
mod listing;
mod picture;
mod player;
mod program;
mod record;
mod script;
mod session;
mod suite;
mod text;
mod video;

pub use error::{Error, ErrorKind, Result};
pub use guest::Guest;
pub use petri_machine::{Frame, Stats};

/// What the `petri` binaries are made of. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::computer::has_key;
    pub use crate::debugger::Debugger;
    pub use crate::files::{check_writable, read, write, write_with_folders};
    pub use crate::interrupt::{interrupt, is_interrupted};
    pub use crate::listing::write_listing;
    pub use crate::picture::{Difference, Picture, screenshot};
    pub use crate::player::Player;
    pub use crate::player::golden::Goldens;
    pub use crate::program::{Program, Setup};
    pub use crate::record::Recorder;
    pub use crate::script::Script;
    pub use crate::session::{Action, Audience, NO_END_FRAMES, Session, frames_until_pointer_obeys};
    pub use crate::suite::{Launch, Outcome, Shard, Suite, annotations, html_report, junit_report};
    pub use crate::video::Video;
    pub use petri_machine::Computer;
}
