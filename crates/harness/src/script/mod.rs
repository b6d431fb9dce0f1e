//! Scripts: one command a line.

pub(crate) mod keys;
mod parse;
pub(crate) mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use petri_machine::{Button, Input, Joystick, Key};

use crate::compare::View;
use crate::{ErrorKind, Result, files};
pub(crate) use parse::{COMMANDS, parse_command};

const MAX_SCRIPT_BYTES: u64 = 4 << 20;
/// The most frames that one command may wait: over three hours of either machine's time.
pub(crate) const MAX_WAIT: u64 = 1_000_000;
/// How many frames a command waits for something, unless it says otherwise.
pub(crate) const PATIENCE: u64 = 1500;

/// Something that the player does, and that takes no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Input(Input),
    /// Sends the mouse towards a pixel.
    Point(i32, i32),
    /// The mouse has left the window, so the guest's pointer may be anywhere.
    Leave,
    /// Starts the program again on a fresh machine.
    Reset,
}

/// Something that can be true of a running guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Picture(PathBuf, View),
    /// On the text screen or in the output.
    Text(String),
    Output(String),
    Memory(String, Vec<u8>),
    /// With this status, if one is given.
    Exit(Option<u8>),
    /// About to run the instruction at a place.
    At(String),
    /// At most this many since the mark.
    Cycles(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Act(Action),
    Wait(u64),
    Settle {
        within: u64,
    },
    Move(i32, i32),
    Click(i32, i32),
    Button(Button, bool),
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

#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) path: PathBuf,
    /// The line and the words of its `run` command.
    pub(crate) run: Option<(usize, Vec<String>)>,
    /// Each with its line.
    pub(crate) commands: Vec<(usize, Command)>,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read(path, MAX_SCRIPT_BYTES)?)
    }

    /// `path` names the script in messages, and the paths in it are relative to that.
    pub fn parse(path: &Path, file: &[u8]) -> Result<Self> {
        let mut script = Self { path: path.to_owned(), run: None, commands: Vec::new() };
        for (line, number) in files::decode_text(file).lines().zip(1..) {
            script.add(line, number).map_err(|cause| ErrorKind::Input.because(cause).at(path, number))?;
        }
        Ok(script)
    }

    fn add(&mut self, line: &str, number: usize) -> std::result::Result<(), String> {
        match &words::split(line)?[..] {
            [] => {}
            [first, rest @ ..] if first.raw.eq_ignore_ascii_case("run") => {
                if rest.is_empty() {
                    return Err("`run` needs a program or a launcher, such as `run ../game.prg`".to_owned());
                } else if self.run.is_some() || !self.commands.is_empty() {
                    return Err("`run` must be the first command, and the only one of its kind".to_owned());
                }
                self.run = Some((number, rest.iter().map(|word| word.raw.replace('\\', "/")).collect()));
            }
            words => self.commands.push((number, parse_command(words, self.folder())?)),
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The golden frames that it compares with.
    pub(crate) fn goldens(&self) -> impl Iterator<Item = &Path> {
        self.commands.iter().filter_map(|(_, command)| match command {
            Command::Expect(Condition::Picture(path, _))
            | Command::Await { condition: Condition::Picture(path, _), .. } => Some(path.as_path()),
            _ => None,
        })
    }

    pub(crate) fn screenshots(&self) -> impl Iterator<Item = &Path> {
        self.commands.iter().filter_map(|(_, command)| match command {
            Command::Screenshot(path) => Some(path.as_path()),
            _ => None,
        })
    }
}

/// As a line of a script.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = |down: bool| if down { "press" } else { "release" };
        let switches = |Joystick { up, down, left, right, fire }| {
            let all = [(up, "up"), (down, "down"), (left, "left"), (right, "right"), (fire, "fire")];
            let closed: Vec<_> = all.into_iter().filter(|switch| switch.0).map(|switch| switch.1).collect();
            if closed.is_empty() { "none".to_owned() } else { closed.join(" ") }
        };
        match *self {
            Self::Input(Input::Key { key, down }) => write!(f, "{} {}", verb(down), keys::name(key)),
            Self::Input(Input::MouseButton { button: Button::Left, down }) => write!(f, "{} mouse-left", verb(down)),
            Self::Input(Input::MouseButton { button: Button::Right, down }) => write!(f, "{} mouse-right", verb(down)),
            Self::Input(Input::MouseMove { dx, dy }) => write!(f, "nudge {dx} {dy}"),
            Self::Input(Input::Joystick(position)) => write!(f, "joy {}", switches(position)),
            Self::Input(Input::SecondJoystick(position)) => write!(f, "otherjoy {}", switches(position)),
            Self::Point(x, y) => write!(f, "point {x} {y}"),
            Self::Leave => f.write_str("leave"),
            Self::Reset => f.write_str("reset"),
        }
    }
}
