//! The debugger: a command in, its answer out. It knows nothing of terminals, so a pipe drives it as well as a person.

mod points;

use std::path::Path;

use petri_machine::{Beam, Machine, Watch};

use crate::error::{quoted, suggestion};
use crate::golden::Goldens;
use crate::player::Player;
use crate::profile::is_call;
use crate::script::words::{self, Word};
use crate::script::{self, parse_command};
use crate::session::Session;
use crate::symbols::parse_number;
use crate::{ErrorKind, Result, crash, interrupt, listing};
use points::{Point, Points, Step};

const HELP: &str = include_str!("help.txt");
const COMMANDS: [&str; 19] = [
    "break",
    "watch",
    "rwatch",
    "list",
    "delete",
    "continue",
    "step",
    "next",
    "finish",
    "frame",
    "registers",
    "memory",
    "disasm",
    "history",
    "chips",
    "text",
    "help",
    "quit",
    "exit",
];
/// A run that nothing stops comes back after this many frames, so that a pipe cannot hang.
const RUN_FRAMES: u64 = 10_000;
const MAX_COUNT: u64 = 1 << 24;
const MAX_SHOWN: u64 = 0x1_0000;

pub struct Debugger {
    session: Session,
    player: Player,
    points: Points,
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(ErrorKind::Input.because(cause))
}

/// An optional number.
fn number(word: Option<&Word>, default: u64, limit: u64) -> Result<u64> {
    match word.map(|word| (word, parse_number(&word.raw))) {
        None => Ok(default),
        Some((_, Some(number))) if number <= limit => Ok(number),
        Some((word, _)) => invalid(format!("expected a number up to {limit}, found {}", quoted(&word.raw))),
    }
}

fn stack_pointer(machine: &dyn Machine) -> u32 {
    machine
        .registers()
        .iter()
        .find(|register| matches!(register.name, "sp" | "a7"))
        .map_or(0, |register| register.value)
}

impl Debugger {
    pub fn new(session: Session) -> Self {
        Self { session, player: Player::new(Goldens::Check), points: Points::default() }
    }

    /// The next instruction, and the function that it lies in.
    pub fn position(&self) -> String {
        let (machine, program) = (self.session.machine(), self.session.program());
        let name = program.symbols.describe(machine.pc()).map(|name| format!("in {name}\n")).unwrap_or_default();
        name + &listing::line_in_memory(machine, program, machine.pc())
    }

    /// Obeys a line, and gives the answer; or `None` for `quit`.
    pub fn obey(&mut self, line: &str) -> Result<Option<String>> {
        interrupt::resume();
        let words = words::split(line.trim_start_matches('\u{feff}')).or_else(invalid)?;
        let Some((name, arguments)) = words.split_first() else { return Ok(Some(String::new())) };
        let (first, second) = (arguments.first(), arguments.get(1));
        let answer = match name.raw.to_lowercase().as_str() {
            "quit" | "q" | "exit" => return Ok(None),
            "help" | "h" | "?" => HELP.trim_end().to_owned(),
            "break" | "b" => self.add_breakpoint(arguments)?,
            name @ ("watch" | "rwatch") => {
                let start = self.place(first)?;
                let end = start.saturating_add(number(second, 1, MAX_COUNT)?.max(1) as u32 - 1);
                let watch = Watch { addresses: start..=end, reads: name == "rwatch", writes: name == "watch" };
                self.points.add(Point::Watch(watch), &self.session.program)
            }
            "list" => self.points.list(&self.session.program).join("\n"),
            "delete" => self.delete(first)?,
            "continue" | "c" => self.run_until(|_| false)?,
            "step" | "s" => {
                let mut left = number(first, 1, MAX_COUNT)?.max(1);
                self.run_until(|_| {
                    left -= 1;
                    left == 0
                })?
            }
            "next" | "n" => self.step_over()?,
            "finish" => self.finish()?,
            "frame" => {
                let end = self.session.machine.stats().frames + number(first, 1, RUN_FRAMES)?;
                self.run_until(|machine| machine.stats().frames >= end)?
            }
            "registers" | "regs" | "r" => self.registers(),
            "memory" | "mem" | "m" | "x" => self.dump(self.place(first)?, number(second, 64, MAX_SHOWN)? as u32),
            "disasm" | "d" => {
                let start = if first.is_some() { self.place(first)? } else { self.session.machine.pc() };
                self.disassemble(start, number(second, 10, MAX_SHOWN)?)
            }
            "history" => {
                let machine = self.session.machine();
                crash::history(&machine.recent_instructions(), machine, self.session.program())
            }
            "chips" => self.chips(first)?,
            "text" => {
                self.session.machine.screen_text().map_or_else(|| invalid("the ST has no text screen".into()), Ok)?
            }
            name if script::COMMANDS[1..].contains(&name) => {
                self.player.play_one(&parse_command(&words, Path::new("")).or_else(invalid)?, &mut self.session)?;
                String::new()
            }
            name => {
                let hint = suggestion(name, COMMANDS.into_iter().chain(script::COMMANDS));
                return invalid(format!("unknown command {}{hint} (`help` lists them)", quoted(name)));
            }
        };
        Ok(Some(answer))
    }

    fn place(&self, word: Option<&Word>) -> Result<u32> {
        word.map_or_else(
            || invalid("expected an address or a symbol".into()),
            |it| self.session.program.symbols.resolve(&it.raw),
        )
    }

    fn add_breakpoint(&mut self, arguments: &[Word]) -> Result<String> {
        let point = match arguments {
            [kind, line, cycle @ ..] if kind.raw.eq_ignore_ascii_case("raster") => Point::Raster(Beam {
                line: number(Some(line), 0, 511)? as u16,
                cycle: number(cycle.first(), 0, 511)? as u16,
            }),
            _ => Point::Address(self.place(arguments.first())?),
        };
        Ok(self.points.add(point, &self.session.program))
    }

    fn delete(&mut self, which: Option<&Word>) -> Result<String> {
        match which {
            None => self.points.clear(),
            Some(_) if self.points.remove(number(which, 0, u64::MAX)?) => {}
            Some(word) => return invalid(format!("there is no breakpoint or watchpoint {}", word.raw)),
        }
        Ok(String::new())
    }

    fn step_over(&mut self) -> Result<String> {
        let machine = self.session.machine();
        let (instruction, depth) = (machine.disassemble(machine.pc()), stack_pointer(machine));
        let calls = is_call(&instruction.text) || instruction.text.starts_with("trap");
        let after = machine.pc().wrapping_add(instruction.length);
        self.run_until(|machine| !calls || machine.pc() == after && stack_pointer(machine) >= depth)
    }

    fn finish(&mut self) -> Result<String> {
        let text = |machine: &dyn Machine| machine.disassemble(machine.pc()).text;
        let (mut depth, mut running) = (0, text(self.session.machine()));
        self.run_until(|machine| {
            depth += i32::from(is_call(&running)) - i32::from(running == "rts");
            running = text(machine);
            depth < 0
        })
    }

    /// Steps until `done` says so or something else stops the guest, and tells what and where.
    fn run_until(&mut self, mut done: impl FnMut(&dyn Machine) -> bool) -> Result<String> {
        if self.session.crashed {
            return invalid("the guest has crashed; `reset` starts it again".into());
        }
        self.session.machine.set_watches(self.points.watches());
        self.session.machine.take_watch_hit();
        let limit = self.session.stats().frames + RUN_FRAMES;
        let reason = loop {
            let (from, culprit) = (self.session.machine.beam(), self.session.machine.pc());
            match self.session.step() {
                Err(error) if error.kind() == ErrorKind::Interrupted => break "interrupted\n".to_owned(),
                result => result?,
            }
            if let Some(status) = self.session.exit_status() {
                return Ok(format!("the guest exited with status {status}"));
            }
            let access = self.session.machine.take_watch_hit();
            let (machine, program) = (self.session.machine(), self.session.program());
            if let Some(point) =
                self.points.stopping(&Step { pc: machine.pc(), from, to: machine.beam(), access }, program)
            {
                let access = access.map(|access| {
                    let verb = if access.write { "wrote" } else { "read" };
                    format!(": {} {verb} ${:02X}", crash::place(program, culprit), access.value)
                });
                break format!("{point}{}\n", access.unwrap_or_default());
            } else if done(machine) {
                break String::new();
            } else if self.session.stats().frames >= limit {
                break format!("nothing has stopped the guest in {RUN_FRAMES} frames\n");
            }
        };
        Ok(reason + &self.position())
    }

    fn registers(&self) -> String {
        let (machine, stats) = (self.session.machine(), self.session.stats());
        let Beam { line, cycle } = machine.beam();
        let registers = crash::registers(machine);
        format!(
            "{registers}\nframe {}, raster line {line}, cycle {cycle}; {} cycles in all",
            stats.frames, stats.cycles
        )
    }

    fn dump(&self, start: u32, length: u32) -> String {
        let end = start.saturating_add(length);
        let row = |address: u32| {
            let bytes: Vec<_> = (address..end).take(16).map(|address| self.session.machine.peek(address)).collect();
            let hex: String =
                bytes.iter().map(|byte| byte.map_or(" --".into(), |byte| format!(" {byte:02X}"))).collect();
            let text: String =
                bytes.iter().map(|byte| byte.filter(u8::is_ascii_graphic).map_or('.', char::from)).collect();
            format!("{} {hex:<48}  {text}", self.session.program.computer().address(address))
        };
        (start..end).step_by(16).map(row).collect::<Vec<_>>().join("\n")
    }

    fn disassemble(&self, start: u32, count: u64) -> String {
        let (machine, program) = (self.session.machine(), self.session.program());
        let addresses = std::iter::successors(Some(start), |&at| at.checked_add(machine.disassemble(at).length));
        let line = |address| {
            let label = program.symbols.starting_at(address).map(|symbol| format!("{}:\n", symbol.name));
            label.unwrap_or_default() + &listing::line_in_memory(machine, program, address)
        };
        addresses.take(count as usize).map(line).collect::<Vec<_>>().join("\n")
    }

    fn chips(&self, wanted: Option<&Word>) -> Result<String> {
        let chips = self.session.machine.chips();
        let is_wanted =
            |name: &str| wanted.is_none_or(|word| name.to_lowercase().starts_with(&word.raw.to_lowercase()));
        let shown = chips.iter().filter(|(name, _)| is_wanted(name));
        let shown: Vec<_> =
            shown.map(|(name, state)| format!("{name}:\n  {}", state.trim_end().replace('\n', "\n  "))).collect();
        if shown.is_empty() {
            return invalid(format!(
                "the chips are {}",
                chips.iter().map(|chip| chip.0).collect::<Vec<_>>().join(", ")
            ));
        }
        Ok(shown.join("\n"))
    }
}
