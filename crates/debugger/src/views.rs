//! What the debugger shows of a machine. None of it has side effects.

use petri_machine::{Beam, Computer, Inspect, Stats};
use petri_session::{ErrorKind, Result, Session, describe, listing};

const BYTES_A_LINE: usize = 16;

/// The next instruction, and the function that it lies in.
pub fn position(session: &Session) -> String {
    let (machine, program) = (session.machine(), session.program());
    let name = program.symbols.describe(machine.pc()).map(|name| format!("in {name}\n")).unwrap_or_default();
    name + &listing::line_in_memory(machine, program, machine.pc())
}

pub fn registers(session: &Session) -> String {
    let Stats { frames, cycles, .. } = session.stats();
    let Beam { line, cycle } = session.machine().beam();
    let registers = describe::registers(session.machine());
    format!("{registers}\nframe {frames}, raster line {line}, cycle {cycle}; {cycles} cycles in all")
}

pub fn memory(session: &Session, start: u32, length: u32) -> String {
    dump(session.machine(), session.program().computer(), start, length)
}

pub fn dump(machine: &dyn Inspect, computer: Computer, start: u32, length: u32) -> String {
    let end = start.saturating_add(length);
    let row = |address: u32| {
        let bytes: Vec<_> = (address..end).take(BYTES_A_LINE).map(|address| machine.peek(address)).collect();
        let hex: String = bytes.iter().map(|byte| byte.map_or(" --".into(), |byte| format!(" {byte:02X}"))).collect();
        let text: String = bytes.iter().map(|byte| byte.filter(u8::is_ascii_graphic).map_or('.', char::from)).collect();
        format!("{} {hex:<width$}  {text}", computer.address(address), width = 3 * BYTES_A_LINE)
    };
    (start..end).step_by(BYTES_A_LINE).map(row).collect::<Vec<_>>().join("\n")
}

pub fn instructions(session: &Session, start: u32, count: usize) -> String {
    let (machine, program) = (session.machine(), session.program());
    let addresses = std::iter::successors(Some(start), |&at| at.checked_add(machine.disassemble(at).length));
    let line = |address| {
        let label = program.symbols.starting_at(address).map(|symbol| format!("{}:\n", symbol.name));
        label.unwrap_or_default() + &listing::line_in_memory(machine, program, address)
    };
    addresses.take(count).map(line).collect::<Vec<_>>().join("\n")
}

pub fn history(session: &Session) -> String {
    describe::history(&session.machine().recent_instructions(), session.machine(), session.program())
}

/// The state of each chip whose name starts with a word.
pub fn chips(machine: &dyn Inspect, start: &str) -> Result<String> {
    let chips = machine.chips();
    let wanted = chips.iter().filter(|(name, _)| name.to_lowercase().starts_with(&start.to_lowercase()));
    let shown: Vec<_> =
        wanted.map(|(name, state)| format!("{name}:\n  {}", state.trim_end().replace('\n', "\n  "))).collect();
    if shown.is_empty() {
        let names: Vec<_> = chips.iter().map(|&(name, _)| name).collect();
        return Err(ErrorKind::Input.because(format!("the chips are {}", names.join(", "))));
    }
    Ok(shown.join("\n"))
}

pub fn text(session: &Session) -> Result<String> {
    session.machine().screen_text().ok_or_else(|| ErrorKind::Input.because("the ST has no text screen"))
}
