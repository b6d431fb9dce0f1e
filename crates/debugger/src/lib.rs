//! The debugger: a command in, its answer out. It knows nothing of terminals, so a pipe drives it as well as a person.
//!
//! This interface serves Petri's own crates, and may change in any release.

mod drive;
mod motion;
mod points;
mod profile;
mod views;

use motion::{Goal, RUN_FRAMES};
use petri_harness::internal::{COMMANDS as SCRIPT_COMMANDS, Goldens, Player, Word, split_words};
use petri_machine::{Beam, Watch};
use petri_session::text::{parse_number, quoted, suggestion};
use petri_session::{ErrorKind, Result, Session, interrupt};
use points::{Point, Points};
pub use profile::Profile;

const HELP: &str = include_str!("help.txt");
/// The debugger's own commands: the name, its short forms, and the most arguments.
const COMMANDS: [(&str, &[&str], usize); 19] = [
    ("break", &["b"], 3),
    ("watch", &[], 2),
    ("rwatch", &[], 2),
    ("list", &[], 0),
    ("delete", &[], 1),
    ("continue", &["c"], 0),
    ("step", &["s"], 1),
    ("next", &["n"], 0),
    ("finish", &[], 0),
    ("frame", &[], 1),
    ("registers", &["regs", "r"], 0),
    ("memory", &["mem", "m", "x"], 2),
    ("disasm", &["d"], 2),
    ("history", &[], 0),
    ("chips", &[], 1),
    ("drive", &[], 3),
    ("text", &[], 0),
    ("help", &["h", "?"], 1),
    ("quit", &["q", "exit"], 0),
];
/// The most steps to take, or bytes to watch.
const MAX_COUNT: u64 = 1 << 24;
/// The most bytes or instructions to show, and how many are shown by default.
const MAX_SHOWN: u64 = 0x1_0000;
const BYTES_SHOWN: u64 = 64;
const INSTRUCTIONS_SHOWN: u64 = 10;
/// Neither machine has a raster line, or a cycle in one, beyond this.
const MAX_BEAM: u64 = 511;

/// A session with its breakpoints.
pub struct Debugger {
    session: Session,
    player: Player,
    points: Points,
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(ErrorKind::Input.because(cause))
}

fn refuse_more_than(most: usize, arguments: &[Word]) -> Result<()> {
    arguments.get(most).map_or(Ok(()), |extra| invalid(format!("unexpected {}", quoted(&extra.raw))))
}

/// Spells out a command, and checks that it has a use for its arguments. Any other word stays as it is.
fn full_name<'a>(word: &'a str, arguments: &[Word]) -> Result<&'a str> {
    match COMMANDS.into_iter().find(|&(name, short, _)| name == word || short.contains(&word)) {
        Some((name, _, most)) => refuse_more_than(most, arguments).map(|()| name),
        None => Ok(word),
    }
}

/// An optional number.
fn number(word: Option<&Word>, default: u64, limit: u64) -> Result<u64> {
    match word.map(|word| (word, parse_number(&word.raw))) {
        None => Ok(default),
        Some((_, Some(number))) if number <= limit => Ok(number),
        Some((word, _)) => invalid(format!("expected a number up to {limit}, found {}", quoted(&word.raw))),
    }
}

impl Debugger {
    pub fn new(mut session: Session) -> Self {
        // Any command may ask about the sound before it.
        session.keep_sound();
        Self { session, player: Player::new(Goldens::Check), points: Points::default() }
    }

    /// The next instruction, and the function that it lies in.
    pub fn position(&self) -> String {
        views::position(&self.session)
    }

    /// Obeys a line, and gives the answer; or `None` for `quit`.
    pub fn obey(&mut self, line: &str) -> Result<Option<String>> {
        interrupt::resume();
        let words = split_words(line.trim_start_matches('\u{feff}')).or_else(invalid)?;
        let Some((name, arguments)) = words.split_first() else { return Ok(Some(String::new())) };
        let (first, second) = (arguments.first(), arguments.get(1));
        let answer = match full_name(&name.raw.to_lowercase(), arguments)? {
            "quit" => return Ok(None),
            "help" => HELP.trim_end().to_owned(),
            "break" => self.add_breakpoint(arguments)?,
            name @ ("watch" | "rwatch") => self.add_watchpoint(first, second, name == "watch")?,
            "list" => self.points.list(self.session.program()).join("\n"),
            "delete" => self.delete(first)?,
            "continue" => self.run(Goal::None)?,
            "step" => self.run(Goal::Steps(number(first, 1, MAX_COUNT)?))?,
            "next" => self.run(Goal::next_instruction(self.session.machine()))?,
            "finish" => self.run(Goal::end_of_subroutine(self.session.machine()))?,
            "frame" => self.run(Goal::Frame(self.session.machine().stats().frames + number(first, 1, RUN_FRAMES)?))?,
            "registers" => views::registers(&self.session),
            "memory" => {
                views::memory(&self.session, self.place(first)?, number(second, BYTES_SHOWN, MAX_SHOWN)? as u32)
            }
            "disasm" => {
                let start = if first.is_some() { self.place(first)? } else { self.session.machine().pc() };
                views::instructions(&self.session, start, number(second, INSTRUCTIONS_SHOWN, MAX_SHOWN)? as usize)
            }
            "history" => views::history(&self.session),
            "chips" => views::chips(self.session.machine(), first.map_or("", |word| &word.raw))?,
            "drive" => drive::show(&self.session, arguments)?,
            "text" => views::text(&self.session)?,
            name if SCRIPT_COMMANDS.contains(&name) => {
                self.player.play_words(&words, &mut self.session)?;
                String::new()
            }
            name => {
                let hint = suggestion(name, COMMANDS.into_iter().map(|(name, ..)| name).chain(SCRIPT_COMMANDS));
                return invalid(format!("unknown command {}{hint} (`help` lists them)", quoted(name)));
            }
        };
        Ok(Some(answer))
    }

    fn run(&mut self, goal: Goal) -> Result<String> {
        motion::run(&mut self.session, &self.points, goal)
    }

    fn place(&self, word: Option<&Word>) -> Result<u32> {
        word.map_or_else(
            || invalid("expected an address or a symbol".into()),
            |it| self.session.program().symbols.resolve(&it.raw),
        )
    }

    fn add_breakpoint(&mut self, arguments: &[Word]) -> Result<String> {
        let point = match arguments {
            [kind, line, cycle @ ..] if kind.raw.eq_ignore_ascii_case("raster") => Point::Raster(Beam {
                line: number(Some(line), 0, MAX_BEAM)? as u16,
                cycle: number(cycle.first(), 0, MAX_BEAM)? as u16,
            }),
            _ => Point::Address(refuse_more_than(1, arguments).and_then(|()| self.place(arguments.first()))?),
        };
        Ok(self.points.add(point, self.session.program()))
    }

    fn add_watchpoint(&mut self, place: Option<&Word>, bytes: Option<&Word>, writes: bool) -> Result<String> {
        let start = self.place(place)?;
        let end = start.saturating_add(number(bytes, 1, MAX_COUNT)?.max(1) as u32 - 1);
        let watch = Watch { addresses: start..=end, reads: !writes, writes };
        Ok(self.points.add(Point::Watch(watch), self.session.program()))
    }

    fn delete(&mut self, which: Option<&Word>) -> Result<String> {
        match which {
            None => self.points.clear(),
            Some(_) if self.points.remove(number(which, 0, u64::MAX)?) => {}
            Some(word) => return invalid(format!("there is no breakpoint or watchpoint {}", word.raw)),
        }
        Ok(String::new())
    }
}
