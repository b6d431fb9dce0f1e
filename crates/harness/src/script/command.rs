//! What a line of a script can mean.

use std::path::PathBuf;

use petri_machine::{Button, Key};

use crate::picture::View;
use crate::session::Action;

/// The most frames that one command may wait: over three hours of either machine's time.
pub const MAX_WAIT: u64 = 1_000_000;
/// How many frames a command waits for something, unless it says otherwise.
pub const PATIENCE: u64 = 1500;

/// Something that can be true of a running guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Picture(PathBuf, View),
    /// On the text screen or in the output.
    Text(String),
    Output(String),
    /// These bytes at an address or symbol.
    Memory(String, Vec<u8>),
    /// With this status, if one is given.
    Exit(Option<u8>),
    /// About to run the instruction at a place.
    At(String),
    /// At most this many since the mark.
    Cycles(u64),
}

/// One line of a script. `within` counts frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Act(Action),
    /// For this many frames.
    Wait(u64),
    Settle {
        within: u64,
    },
    Move(i32, i32),
    Click(i32, i32),
    Button {
        button: Button,
        down: bool,
    },
    /// Chords to press and release, one after the other.
    Keys(Vec<Vec<Key>>),
    Screenshot(PathBuf),
    Mark,
    Expect(Condition),
    Await {
        condition: Condition,
        within: u64,
    },
}
