//! A program under test, driven from Rust.

use std::path::Path;

use petri_machine::{Frame, Stats};

use crate::picture::View;
use crate::player::Player;
use crate::player::golden::{self, Goldens};
use crate::program::{Program, Setup};
use crate::script::{Command, Condition, PATIENCE, Script, keys};
use crate::session::Session;
use crate::{ErrorKind, Result};

/// A program running on its machine. Each method does what the script command of its name does.
///
/// With `PETRI_BLESS=1` in the environment, golden frames that are missing or differ are written anew.
pub struct Guest {
    session: Session,
    player: Player,
}

impl Guest {
    /// Starts a GEMDOS program, a C64 `.prg` or `.crt`, or an ELF file.
    pub fn boot(program: impl AsRef<Path>) -> Result<Self> {
        Self::start(Program::read(program.as_ref(), None)?)
    }

    /// The same for a program in memory.
    pub fn boot_bytes(program: &[u8]) -> Result<Self> {
        Self::start(Program::parse(Path::new("program.prg"), program.to_vec(), None)?)
    }

    fn start(program: Program) -> Result<Self> {
        let blesses = std::env::var_os("PETRI_BLESS").is_some_and(|value| value == "1");
        let player = Player::new(if blesses { Goldens::Bless } else { Goldens::Check });
        Ok(Self { session: Session::start(program, Setup::default())?, player })
    }

    fn perform(&mut self, command: Command) -> Result<()> {
        self.player.play_one(&command, &mut self.session)
    }

    /// Runs for a number of frames.
    pub fn wait(&mut self, frames: u32) -> Result<()> {
        self.perform(Command::Wait(frames.into()))
    }

    /// Runs until 50 frames have brought no new picture.
    pub fn settle(&mut self) -> Result<()> {
        self.perform(Command::Settle { within: PATIENCE })
    }

    /// Brings the ST's pointer to a pixel, and presses and releases the left button.
    pub fn click(&mut self, x: u16, y: u16) -> Result<()> {
        self.perform(Command::Click(x.into(), y.into()))
    }

    /// Presses and releases a key, such as `"return"` or `"shift+a"`.
    pub fn key(&mut self, name: &str) -> Result<()> {
        self.perform(Command::Keys(vec![keys::parse_chord(name).map_err(|cause| ErrorKind::Input.because(cause))?]))
    }

    /// Types text.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.perform(Command::Keys(keys::chords_for(text)))
    }

    /// Compares the last complete frame with a golden frame.
    pub fn expect(&mut self, golden: impl AsRef<Path>) -> Result<()> {
        golden::remove_evidence(golden.as_ref());
        self.perform(Command::Expect(Condition::Picture(golden.as_ref().to_owned(), View::default())))
    }

    /// Plays any lines of a script, and fails with the first that fails. Paths are relative to the current folder.
    pub fn play(&mut self, script: &str) -> Result<()> {
        let result = self.player.play(&Script::parse(Path::new("script"), script.as_bytes())?, &mut self.session);
        self.player.failures.drain(..).next().map_or(result, |failure| Err(failure.error))
    }

    /// The last complete frame.
    pub fn frame(&self) -> &Frame {
        self.session.machine().frame()
    }

    /// What the guest has printed; of very much, at least the last megabyte.
    pub fn output(&self) -> String {
        self.session.output()
    }

    /// The guest's status, once it has exited.
    pub fn exit_status(&self) -> Option<u8> {
        self.session.exit_status()
    }

    /// The byte at an address, where anything answers.
    pub fn peek(&self, address: u32) -> Option<u8> {
        self.session.machine().peek(address)
    }

    /// Frames and cycles since the start.
    pub fn stats(&self) -> Stats {
        self.session.stats()
    }
}
