//! A program running on its machine, frame by frame, with its output and the host's idea of the mouse pointer.

use petri_machine::{Input, Machine, Stats, Stop};
use tempfile::TempDir;

use crate::interrupt::is_interrupted;
use crate::picture::Picture;
use crate::profile::Profile;
use crate::program::{Computer, Program, Setup};
use crate::script::Action;
use crate::{ErrorKind, Result, crash};

/// A headless run that names no end stops after this many frames.
pub const NO_END_FRAMES: u64 = 100_000;
/// At least this much of the guest's latest output is kept for scripts to check.
const OUTPUT_KEPT: usize = 1 << 20;

/// Whoever watches a run: the terminal, the window, a video, a recording.
pub trait Audience {
    fn hear(&mut self, _output: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Called when a frame is complete.
    fn see(&mut self, _machine: &dyn Machine) -> Result<()> {
        Ok(())
    }

    /// Called for what the player does when `frames` frames are complete.
    fn witness(&mut self, _frames: u64, _action: Action) {}

    /// Called once, when the run is over. The count includes a frame that the guest's end has cut short.
    fn leave(self: Box<Self>, _frames: u64) -> Result<()> {
        Ok(())
    }
}

pub struct Session {
    pub(crate) program: Program,
    setup: Setup,
    pub(crate) machine: Box<dyn Machine>,
    /// The ST's drive, when it is a temporary one.
    _drive: Option<TempDir>,
    /// The counts of the machines that resets have replaced.
    earlier: Stats,
    /// Running past this many frames is an error.
    pub frame_limit: u64,
    /// Where the guest's pointer is, once it has been driven into a corner.
    pointer: Option<(i32, i32)>,
    output: Vec<u8>,
    exit: Option<u8>,
    pub(crate) crashed: bool,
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
            pointer: None,
            output: Vec::new(),
            exit: None,
            crashed: false,
            profile: None,
            audiences: Vec::new(),
        })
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
        let (earlier, now) = (self.earlier, self.machine.stats());
        Stats {
            frames: earlier.frames + now.frames,
            cycles: earlier.cycles + now.cycles,
            stalled: earlier.stalled + now.stalled,
        }
    }

    /// The guest's status, once it has exited.
    pub fn exit_status(&self) -> Option<u8> {
        self.exit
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

    /// Runs until the guest exits, or for as many frames as are given.
    pub fn run_to_end(&mut self, frames: Option<u64>) -> Result<()> {
        while self.exit.is_none() && frames.is_none_or(|frames| self.stats().frames < frames) {
            self.run_frame()?;
        }
        Ok(())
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
            let place = crash::place(&self.program, self.machine.pc());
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
                Err(ErrorKind::Guest.because(crash::report(&fault, &*self.machine, &self.program)))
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
            Action::Point(x, y) => {
                // The mouse reports only movement, and guests stop their pointer at the edges.
                let (from_x, from_y) = self.pointer.replace((x, y)).unwrap_or_else(|| {
                    let frame = self.machine.frame();
                    self.machine.input(Input::MouseMove { dx: -(frame.width as i32), dy: -(frame.height as i32) });
                    (0, 0)
                });
                if (x, y) != (from_x, from_y) {
                    self.machine.input(Input::MouseMove { dx: x - from_x, dy: y - from_y });
                }
            }
            Action::Leave => self.pointer = None,
            Action::Reset => {
                self.earlier = self.stats();
                self.machine = self.program.boot(&self.setup)?;
                (self.pointer, self.exit, self.crashed) = (None, None, false);
            }
        }
        Ok(())
    }
}
