//! Plays a script's commands on a session.

mod check;
mod conditions;
pub(crate) mod golden;
mod pace;

use std::path::{Path, PathBuf};

use petri_machine::{Button, Input, Joystick};

use crate::picture::{View, screenshot};
use crate::script::{Command, Condition, OnLine, Script};
use crate::session::{Action, Session};
use crate::{Error, ErrorKind, Result, files};
use check::check;
use conditions::objection;
use golden::{Evidence, Golden, Goldens, Verdict};
use pace::{HOLD_FRAMES, deliver, move_pointer, settle, wait};

/// An expectation that failed, or the error that ended a script.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub error: Error,
    /// Where a picture was expected.
    pub evidence: Option<Evidence>,
}

/// A failed expectation is noted, and the script goes on, so that one run shows every failure.
pub struct Player {
    mode: Goldens,
    /// The cycle of the last `mark`.
    mark: u64,
    pub(crate) failures: Vec<Failure>,
    pub(crate) blessed: Vec<PathBuf>,
    /// Whether the script has asked about the guest's exit.
    pub(crate) exit_checked: bool,
    /// The first line that had input for a guest that had exited.
    pub(crate) unheard: Option<usize>,
}

impl Player {
    pub fn new(mode: Goldens) -> Self {
        Self { mode, mark: 0, failures: Vec::new(), blessed: Vec::new(), exit_checked: false, unheard: None }
    }

    /// The expectations that have failed.
    pub fn mismatches(&self) -> impl Iterator<Item = &Error> {
        self.failures.iter().map(|failure| &failure.error)
    }

    /// Checks all commands, and then plays them. An error is one that ends the script.
    pub fn play(&mut self, script: &Script, session: &mut Session) -> Result<()> {
        for OnLine { line, item: command } in &script.commands {
            check(command, session).map_err(|error| error.at(&script.path, *line))?;
        }
        for OnLine { line, item: command } in &script.commands {
            if session.exit_status().is_some() && needs_guest(command) {
                self.unheard.get_or_insert(*line);
            }
            let earlier = self.failures.len();
            let result = self.perform(command, session);
            for failure in &mut self.failures[earlier..] {
                failure.error = failure.error.clone().at(&script.path, *line);
            }
            result.map_err(|error| error.at(&script.path, *line))?;
        }
        Ok(())
    }

    /// Plays a single command, whose failure is an error like any other.
    pub(crate) fn play_one(&mut self, command: &Command, session: &mut Session) -> Result<()> {
        check(command, session)?;
        self.perform(command, session)?;
        self.failures.pop().map_or(Ok(()), |failure| Err(failure.error))
    }

    fn perform(&mut self, command: &Command, session: &mut Session) -> Result<()> {
        match command {
            Command::Act(action) => session.act(*action),
            Command::Wait(frames) => wait(session, *frames),
            Command::Settle { within } => settle(session, *within),
            Command::Move(x, y) => move_pointer(session, *x, *y),
            Command::Click(x, y) => {
                move_pointer(session, *x, *y)?;
                deliver(session, [Input::MouseButton { button: Button::Left, down: true }], HOLD_FRAMES)?;
                deliver(session, [Input::MouseButton { button: Button::Left, down: false }], 0)
            }
            &Command::Button { button, down } => deliver(session, [Input::MouseButton { button, down }], 0),
            Command::Keys(chords) => chords.iter().try_for_each(|chord| {
                deliver(session, chord.iter().map(|&key| Input::Key { key, down: true }), HOLD_FRAMES)?;
                deliver(session, chord.iter().rev().map(|&key| Input::Key { key, down: false }), HOLD_FRAMES)
            }),
            Command::Screenshot(path) => files::write_with_folders(path, &screenshot(session.machine())),
            Command::Mark => {
                self.mark = session.stats().cycles;
                Ok(())
            }
            Command::Expect(Condition::Picture(path, view)) => self.await_picture(path, view, None, session),
            Command::Await { condition: Condition::Picture(path, view), within } => {
                self.await_picture(path, view, Some(*within), session)
            }
            Command::Expect(condition) => self.expect(condition, session),
            Command::Await { condition, within } => self.await_condition(condition, *within, session),
        }
    }

    fn expect(&mut self, condition: &Condition, session: &Session) -> Result<()> {
        if let Some(cause) = objection(condition, session, self.mark)? {
            self.failures.push(Failure { error: ErrorKind::Mismatch.because(cause), evidence: None });
        }
        Ok(())
    }

    fn await_condition(&mut self, condition: &Condition, within: u64, session: &mut Session) -> Result<()> {
        self.exit_checked |= matches!(condition, Condition::Exit(_));
        let limit = session.stats().frames + within;
        if let Condition::At(place) = condition {
            // At least one step, so that waiting for the same place again times a round of a loop.
            let address = session.program().symbols.resolve(place)?;
            session.step()?;
            while session.is_running_before(limit) && session.machine().pc() != address {
                session.step()?;
            }
        } else {
            while session.is_running_before(limit) && objection(condition, session, self.mark)?.is_some() {
                session.run_frame()?;
            }
        }
        match (objection(condition, session, self.mark)?, session.exit_status()) {
            (None, _) => Ok(()),
            (Some(cause), None) => Err(ErrorKind::Guest.because(format!("after {within} frames, {cause}"))),
            (Some(_), Some(_)) => self.expect(condition, session),
        }
    }

    fn await_picture(&mut self, path: &Path, view: &View, within: Option<u64>, session: &mut Session) -> Result<()> {
        let golden = Golden::open(path, view, &session.picture(), self.mode)?;
        // A missing frame fails at once. To be blessed, it is what shows when the wait is over.
        let patience = within.filter(|_| golden.exists() || self.mode == Goldens::Bless).unwrap_or(0);
        let limit = session.stats().frames + patience;
        let mut rejected = None;
        while session.is_running_before(limit) {
            if rejected.as_ref() != Some(session.machine().frame()) {
                if golden.matches(session.picture()) {
                    return Ok(());
                }
                rejected = Some(session.machine().frame().clone());
            }
            session.run_frame()?;
        }
        match golden.judge(session.picture())? {
            Verdict::Matches => {}
            Verdict::Blessed => self.blessed.push(path.to_owned()),
            Verdict::Differs(error, evidence) => {
                self.failures.push(Failure { error, evidence: Some(evidence) });
            }
        }
        Ok(())
    }
}

/// Whether a command is pointless once the guest has exited. Letting go of something is not.
fn needs_guest(command: &Command) -> bool {
    match command {
        Command::Move(..) | Command::Click(..) | Command::Keys(_) => true,
        Command::Button { down, .. }
        | Command::Act(Action::Input(Input::Key { down, .. } | Input::MouseButton { down, .. })) => *down,
        Command::Act(Action::Input(Input::Joystick(position))) => *position != Joystick::default(),
        _ => false,
    }
}
