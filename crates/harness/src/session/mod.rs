//! A program running on its machine, frame by frame. [`Action`]s go in, and an [`Audience`] gets what comes out.

mod action;
mod audience;
mod pointer;
mod profile;

use petri_machine::{Access, Machine, Stats, Stop, Watch};
use tempfile::TempDir;

use crate::interrupt::is_interrupted;
use crate::picture::Picture;
use crate::program::{Program, Setup};
use crate::{ErrorKind, Result, describe};
pub use action::Action;
pub use audience::Audience;
use petri_machine::Computer;
use pointer::Pointer;
pub use pointer::frames_until_pointer_obeys;
use profile::Profile;

/// A headless run that names no end stops after this many frames.
pub const NO_END_FRAMES: u64 = 100_000;
/// At least this much of the guest's latest output is kept for scripts to check.
const OUTPUT_KEPT: usize = 1 << 20;

/// A machine with its program, which outlasts resets.
pub struct Session {
    program: Program,
    setup: Setup,
    machine: Box<dyn Machine>,
    /// The ST's drive, when it is a temporary one.
    _drive: Option<TempDir>,
    /// The counts of the machines that resets have replaced.
    earlier: Stats,
    /// Running past this many frames is an error.
    frame_limit: u64,
    pointer: Pointer,
    output: Vec<u8>,
    exit: Option<u8>,
    crashed: bool,
    profile: Option<Profile>,
    audiences: Vec<Box<dyn Audience>>,
}

impl Session {
    /// Boots the program. An ST without a drive gets an empty temporary one.
    pub fn start(program: Program, mut setup: Setup) -> Result<Self> {
        let needs_drive = program.computer() == Computer::St && setup.st.drive.is_none();
        let drive = needs_drive.then(TempDir::new).transpose();
        let drive =
            drive.map_err(|error| ErrorKind::Input.because(format!("cannot make a temporary folder: {error}")))?;
        setup.st.drive = setup.st.drive.or(drive.as_ref().map(|drive| drive.path().to_owned()));
        Ok(Self {
            machine: program.boot(&setup)?,
            program,
            setup,
            _drive: drive,
            earlier: Stats::default(),
            frame_limit: u64::MAX,
            pointer: Pointer::default(),
            output: Vec::new(),
            exit: None,
            crashed: false,
            profile: None,
            audiences: Vec::new(),
        })
    }

    /// Makes it an error to run past a number of frames.
    pub fn limit_frames(&mut self, limit: Option<u64>) {
        self.frame_limit = limit.unwrap_or(u64::MAX);
    }

    pub fn admit(&mut self, audience: Box<dyn Audience>) {
        self.audiences.push(audience);
    }

    /// Lets every audience finish.
    pub fn dismiss(&mut self) -> Result<()> {
        let frames = self.stats().frames + u64::from(self.exit.is_some() || self.crashed);
        let results: Vec<_> = self.audiences.drain(..).map(|audience| audience.leave(frames)).collect();
        results.into_iter().collect()
    }

    pub fn start_profile(&mut self) {
        self.profile = Some(Profile::default());
    }

    /// The table of cycles per function, if a profile was started.
    pub fn profile(&self) -> Option<String> {
        self.profile.as_ref().map(|profile| profile.table(&*self.machine, &self.program))
    }

    pub fn machine(&self) -> &dyn Machine {
        &*self.machine
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn stats(&self) -> Stats {
        self.earlier + self.machine.stats()
    }

    /// The guest's status, once it has exited.
    pub fn exit_status(&self) -> Option<u8> {
        self.exit
    }

    pub(crate) fn has_crashed(&self) -> bool {
        self.crashed
    }

    /// Replaces the watched addresses, and forgets any access to the old ones.
    pub(crate) fn set_watches(&mut self, watches: Vec<Watch>) {
        self.machine.set_watches(watches);
        self.machine.take_watch_hit();
    }

    pub(crate) fn take_watch_hit(&mut self) -> Option<Access> {
        self.machine.take_watch_hit()
    }

    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub(crate) fn picture(&self) -> Picture {
        Picture::of_frame(self.machine.frame(), self.machine.palette())
    }

    /// Runs to the end of the frame. After the guest has exited, this and [`Self::step`] do nothing.
    pub fn run_frame(&mut self) -> Result<()> {
        if self.profile.is_none() {
            return self.advance(|machine| machine.run_frame());
        }
        let frames = self.machine.stats().frames;
        while self.exit.is_none() && self.machine.stats().frames == frames {
            self.step()?;
        }
        Ok(())
    }

    /// Runs one instruction.
    pub(crate) fn step(&mut self) -> Result<()> {
        let (pc, cycles) = (self.machine.pc(), self.machine.stats().cycles);
        let result = self.advance(|machine| machine.step());
        if let Some(profile) = &mut self.profile {
            profile.add(pc, self.machine.stats().cycles - cycles);
        }
        result
    }

    /// Whether the guest has not exited, and fewer than `frames` frames are complete.
    pub fn is_running_before(&self, frames: u64) -> bool {
        self.exit.is_none() && self.stats().frames < frames
    }

    /// Runs until `frames` frames are complete, or the guest exits.
    pub(crate) fn run_until(&mut self, frames: u64) -> Result<()> {
        while self.is_running_before(frames) {
            self.run_frame()?;
        }
        Ok(())
    }

    /// Runs with no input until the guest exits, or to the end of `frames`. Where those are not given, it is an error
    /// to need more than `patience`.
    pub fn run_unattended(&mut self, frames: Option<u64>, patience: u64) -> Result<()> {
        self.frame_limit = frames.unwrap_or(patience);
        self.run_until(frames.unwrap_or(u64::MAX))
    }

    fn advance(&mut self, run: impl FnOnce(&mut dyn Machine) -> std::result::Result<(), Stop>) -> Result<()> {
        if is_interrupted() {
            return Err(ErrorKind::Interrupted.because("interrupted"));
        }
        if self.exit.is_some() {
            return Ok(());
        }
        let frames = self.stats().frames;
        if frames >= self.frame_limit {
            let place = describe::place(&self.program, self.machine.pc());
            return Err(ErrorKind::Guest.because(format!("the guest ran out of its {frames} frames, at {place}")));
        }
        let stop = run(&mut *self.machine).err();
        if let Some(Stop::Exit(status)) = stop {
            self.exit = Some(status);
        }
        self.crashed = matches!(stop, Some(Stop::Crash(_)));
        self.pass_output()?;
        if self.stats().frames > frames {
            self.audiences.iter_mut().try_for_each(|audience| audience.see(&*self.machine))?;
        }
        match stop {
            Some(Stop::Crash(fault)) => {
                Err(ErrorKind::Guest.because(describe::crash(&fault, &*self.machine, &self.program)))
            }
            _ => Ok(()),
        }
    }

    fn pass_output(&mut self) -> Result<()> {
        let output = self.machine.take_output();
        if output.is_empty() {
            return Ok(());
        }
        if self.output.len() > 2 * OUTPUT_KEPT {
            self.output.drain(..self.output.len() - OUTPUT_KEPT);
        }
        self.output.extend(&output);
        self.audiences.iter_mut().try_for_each(|audience| audience.hear(&output))
    }

    /// Does what takes no time.
    pub fn act(&mut self, action: Action) -> Result<()> {
        if self.exit.is_some() && action != Action::Reset {
            return Ok(());
        }
        let frames = self.stats().frames;
        self.audiences.iter_mut().for_each(|audience| audience.witness(frames, action));
        match action {
            Action::Input(input) => self.machine.input(input),
            Action::Point(x, y) => self.pointer.send_to(x, y, &mut *self.machine),
            Action::Leave => self.pointer = Pointer::default(),
            Action::Reset => {
                self.earlier = self.stats();
                self.machine = self.program.boot(&self.setup)?;
                (self.pointer, self.exit, self.crashed) = (Pointer::default(), None, false);
            }
        }
        Ok(())
    }
}
