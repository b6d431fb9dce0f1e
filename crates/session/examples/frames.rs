//! Sums up what the released games show and play, so that two builds can be compared.
//!
//! `tests/make/wasm.sh` builds this for WebAssembly and for the host, and requires the same numbers of both.

use std::path::Path;

use petri_machine::{Input, Key};
use petri_session::{Action, Program, Result, Session, Setup};

const KILLER: &[u8] = include_bytes!("../../../tests/released/games/killer.prg");
const LINE: &[u8] = include_bytes!("../../../tests/released/games/line.prg");
/// A tone on each sound chip, and on the ST every colour in turn.
const ST_COLOURS: &[u8] = b"\x60\x1a\0\0\0\x2c\0\0\0\0\0\0\0\0\0\0\0\0RGB!\0\0\0\0\0\x01\
    \x42\xa7\x3f\x3c\x00\x20\x4e\x41\
    \x21\xfc\x07\x00\xfe\x00\x88\x00\x21\xfc\x08\x00\x0f\x00\x88\x00\x21\xfc\x01\x00\x01\x00\x88\x00\
    \x52\x40\x31\xc0\x82\x40\x60\xf8\x4e\x71\x4e\x71";
const C64_TONE: &[u8] = b"\x00\xc0\xa9\x0f\x8d\x18\xd4\xa9\xf0\x8d\x06\xd4\xa9\x21\x8d\x01\xd4\x8d\x04\xd4\x4c\x12\xc0";
const PROGRAMS: [&[u8]; 4] = [KILLER, LINE, ST_COLOURS, C64_TONE];

/// FNV-1a, which is the same whatever the width of `usize`.
fn mix(sum: u32, value: u32) -> u32 {
    (sum ^ value).wrapping_mul(0x0100_0193)
}

fn run(file: &[u8]) -> Result<u32> {
    let mut session = Session::start(Program::parse(Path::new("guest.prg"), file.to_vec(), None)?, Setup::default())?;
    session.keep_sound();
    session.keep_history();
    let mut sum = 0;
    for round in 0..6 {
        session.act(Action::Input(Input::Key { key: Key::Char('h'), down: round == 3 }))?;
        session.run_until(session.stats().frames + 40)?;
        session.rewind(7)?;
        sum = session.machine().picture().rows().flatten().map(|&index| index.into()).fold(sum, mix);
    }
    let samples = session.sound().map_or(&[][..], |sound| sound.last(usize::MAX));
    Ok(samples.iter().map(|&sample| sample as u32).chain([session.stats().cycles as u32]).fold(sum, mix))
}

/// The sum for a program by its number, or 0 after the last.
#[unsafe(no_mangle)]
pub extern "C" fn sum_of(program: usize) -> u32 {
    PROGRAMS.get(program).map_or(0, |file| run(file).expect("the program runs"))
}

fn main() {
    (0..PROGRAMS.len()).for_each(|program| println!("{}", sum_of(program)));
}
