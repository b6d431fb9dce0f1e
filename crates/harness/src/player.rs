//! Plays a script's commands on a session.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use petri_machine::{Button, Input, Joystick, Key};

use crate::compare::View;
use crate::error::quoted;
use crate::golden::{Evidence, Golden, Goldens, Verdict};
use crate::picture::encode_frame;
use crate::program::Computer;
use crate::script::{Action, Command, Condition, PATIENCE, Script, keys};
use crate::session::Session;
use crate::{Error, ErrorKind, Result, crash, files};

/// A guest has settled when this many frames have brought no new picture.
const SETTLED_FRAMES: u64 = 50;
/// How long a key or button stays down, and how long after that the next may follow. A guest that looks once a frame,
/// or once in a 60th of a second, cannot miss it.
const HOLD_FRAMES: u64 = 3;
/// A guest places its pointer when it starts, which would undo a move that came sooner.
pub const START_UP_FRAMES: u64 = 25;

/// An expectation that failed, or the error that ended a script.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub error: Error,
    /// The golden frame, and what to show of it.
    pub frames: Option<(PathBuf, Evidence)>,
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

    pub fn play(&mut self, script: &Script, session: &mut Session) -> Result<()> {
        for (line, command) in &script.commands {
            check(command, session).map_err(|error| error.at(&script.path, *line))?;
        }
        for (line, command) in &script.commands {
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
            Command::Button(button, down) => deliver(session, [Input::MouseButton { button: *button, down: *down }], 0),
            Command::Keys(chords) => chords.iter().try_for_each(|chord| {
                deliver(session, chord.iter().map(|&key| Input::Key { key, down: true }), HOLD_FRAMES)?;
                deliver(session, chord.iter().rev().map(|&key| Input::Key { key, down: false }), HOLD_FRAMES)
            }),
            Command::Screenshot(path) => {
                files::write(path, &encode_frame(session.machine.frame(), session.machine.palette()))
            }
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
        if let Some(cause) = self.objection(condition, session)? {
            self.failures.push(Failure { error: ErrorKind::Mismatch.because(cause), frames: None });
        }
        Ok(())
    }

    fn await_condition(&mut self, condition: &Condition, within: u64, session: &mut Session) -> Result<()> {
        self.exit_checked |= matches!(condition, Condition::Exit(_));
        let limit = session.stats().frames + within;
        let goes_on = |session: &Session| session.exit_status().is_none() && session.stats().frames < limit;
        if let Condition::At(place) = condition {
            // At least one step, so that waiting for the same place again times a round of a loop.
            let address = session.program.symbols.resolve(place)?;
            while session.step().map(|()| goes_on(session) && session.machine.pc() != address)? {}
        } else {
            while goes_on(session) && self.objection(condition, session)?.is_some() {
                session.run_frame()?;
            }
        }
        match (self.objection(condition, session)?, session.exit_status()) {
            (None, _) => Ok(()),
            (Some(cause), None) => Err(ErrorKind::Guest.because(format!("after {within} frames, {cause}"))),
            (Some(_), Some(_)) => self.expect(condition, session),
        }
    }

    fn await_picture(&mut self, path: &Path, view: &View, within: Option<u64>, session: &mut Session) -> Result<()> {
        let golden = Golden::open(path, view, &session.picture(), self.mode)?;
        let limit =
            session.stats().frames + within.filter(|_| golden.exists() || self.mode == Goldens::Bless).unwrap_or(0);
        let mut rejected = None;
        while session.exit_status().is_none() && session.stats().frames < limit {
            if rejected.as_ref() != Some(session.machine.frame()) {
                if golden.matches(session.picture()) {
                    return Ok(());
                }
                rejected = Some(session.machine.frame().clone());
            }
            session.run_frame()?;
        }
        match golden.judge(session.picture())? {
            Verdict::Matches => {}
            Verdict::Blessed => self.blessed.push(path.to_owned()),
            Verdict::Differs(error, evidence) => {
                self.failures.push(Failure { error, frames: Some((path.to_owned(), evidence)) });
            }
        }
        Ok(())
    }

    /// Why a condition does not hold, if it does not.
    fn objection(&self, condition: &Condition, session: &Session) -> Result<Option<String>> {
        let (machine, program) = (session.machine(), session.program());
        let unless = |holds: bool, cause: &dyn Fn() -> String| (!holds).then(cause);
        Ok(match condition {
            Condition::Text(text) => {
                // The C64's usual character set has only capitals.
                let screen = machine.screen_text().unwrap_or_default();
                let found =
                    screen.contains(text) || screen.contains(&text.to_uppercase()) || session.output().contains(text);
                unless(found, &|| format!("the text {} has not appeared", quoted(text)))
            }
            Condition::Output(text) => {
                let output = session.output();
                let end = &output[output.ceil_char_boundary(output.len().saturating_sub(200))..];
                unless(output.contains(text), &|| format!("the output lacks {text:?}; it ends with {end:?}"))
            }
            Condition::Memory(place, bytes) => {
                let address = program.symbols.resolve(place)?;
                let expected: Vec<_> = bytes.iter().copied().map(Some).collect();
                let found: Vec<_> =
                    (0..bytes.len() as u32).map(|at| machine.peek(address.saturating_add(at))).collect();
                unless(found == expected, &|| {
                    format!("memory at {place} holds {}, not {}", hex(&found), hex(&expected))
                })
            }
            Condition::Exit(expected) => match (session.exit_status(), *expected) {
                (None, _) => {
                    Some(format!("the guest has not exited; it is at {}", crash::place(program, machine.pc())))
                }
                (Some(status), Some(expected)) if status != expected => {
                    Some(format!("the guest exited with status {status}, not {expected}"))
                }
                _ => None,
            },
            Condition::At(place) => unless(machine.pc() == program.symbols.resolve(place)?, &|| {
                format!("the guest is at {}, not at {place}", crash::place(program, machine.pc()))
            }),
            Condition::Cycles(budget) => {
                let spent = session.stats().cycles - self.mark;
                unless(spent <= *budget, &|| format!("{spent} cycles have passed, and the budget is {budget}"))
            }
            Condition::Picture(..) => None,
        })
    }
}

fn hex(bytes: &[Option<u8>]) -> String {
    bytes
        .iter()
        .map(|byte| byte.map_or("nothing".to_owned(), |byte| format!("${byte:02X}")))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Whether a command is pointless once the guest has exited. Letting go of something is not.
fn needs_guest(command: &Command) -> bool {
    match command {
        Command::Move(..) | Command::Click(..) | Command::Keys(_) => true,
        Command::Button(_, down)
        | Command::Act(Action::Input(Input::Key { down, .. } | Input::MouseButton { down, .. })) => *down,
        Command::Act(Action::Input(Input::Joystick(position))) => *position != Joystick::default(),
        _ => false,
    }
}

/// Refuses what this machine and program cannot do, before any time is spent.
fn check(command: &Command, session: &Session) -> Result<()> {
    let (computer, frame) = (session.program.computer(), session.machine.frame());
    let refuse = |cause: String| Err(ErrorKind::Input.because(cause));
    let outside = |what: String| refuse(format!("{what} is outside the {} x {} frame", frame.width, frame.height));
    let check_key = |key: Key| match computer.has_key(key) {
        true => Ok(()),
        false => refuse(format!("the {} has no key {}", computer.name(), quoted(&keys::name(key)))),
    };
    match command {
        Command::Move(..) | Command::Click(..) | Command::Button(..) | Command::Act(Action::Point(..))
            if computer == Computer::C64 =>
        {
            refuse("the C64 has no mouse".to_owned())
        }
        &Command::Move(x, y) | &Command::Click(x, y) | &Command::Act(Action::Point(x, y))
            if x as usize >= frame.width || y as usize >= frame.height =>
        {
            outside(format!("({x}, {y})"))
        }
        Command::Keys(chords) => chords.iter().flatten().copied().try_for_each(check_key),
        Command::Act(Action::Input(Input::Key { key, .. })) => check_key(*key),
        Command::Expect(condition) | Command::Await { condition, .. } => match condition {
            Condition::Picture(_, view) => {
                match view.region.iter().chain(&view.masks).find(|area| !area.fits(frame.width, frame.height)) {
                    Some(area) => outside(format!("part of {} {} {} {}", area.x, area.y, area.width, area.height)),
                    None => Ok(()),
                }
            }
            Condition::Memory(place, _) | Condition::At(place) => session.program.symbols.resolve(place).map(drop),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn wait(session: &mut Session, frames: u64) -> Result<()> {
    session.run_to_end(Some(session.stats().frames + frames))
}

/// Hands over input, and waits until the guest has received it and at least `frames` have passed.
fn deliver(session: &mut Session, inputs: impl IntoIterator<Item = Input>, frames: u64) -> Result<()> {
    let start = session.stats().frames;
    inputs.into_iter().try_for_each(|input| session.act(Action::Input(input)))?;
    while session.exit_status().is_none() && session.machine.input_pending() {
        if session.stats().frames - start >= PATIENCE {
            return Err(ErrorKind::Guest.because(format!("the guest has not taken its input in {PATIENCE} frames")));
        }
        session.run_frame()?;
    }
    session.run_to_end(Some(start + frames))
}

fn move_pointer(session: &mut Session, x: i32, y: i32) -> Result<()> {
    wait(session, START_UP_FRAMES.saturating_sub(session.machine.stats().frames))?;
    session.act(Action::Point(x, y))?;
    deliver(session, [], 0)
}

fn settle(session: &mut Session, within: u64) -> Result<()> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut last = session.machine.frame().clone();
    let mut seen = HashSet::from([hasher.hash_one(&last)]);
    let mut quiet = 0;
    for _ in 0..within {
        session.run_frame()?;
        quiet += 1;
        // Comparing is much quicker than hashing, and most frames are like the one before.
        if last != *session.machine.frame() {
            last.clone_from(session.machine.frame());
            if seen.insert(hasher.hash_one(&last)) {
                quiet = 0;
            }
        }
        if quiet == SETTLED_FRAMES || session.exit_status().is_some() {
            return Ok(());
        }
    }
    Err(ErrorKind::Guest.because(format!("the picture has not settled in {within} frames")))
}
