//! Life's speed in guest cycles, beside the original's method compiled by the same compiler.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::Path;

use common::{Game, cycles_per_generation};
use petri_c64::Standard;
use petri_compiler::{Options, Target};
use petri_games::Computer;

const GENERATIONS: u8 = 20;
const TAG: &[u8] = b"METHODS:";

/// The cycles of a step without drawing, and the population at the end.
fn step_cycles(computer: Computer, program: &[u8], choices: [bool; 3]) -> (u64, String) {
    let run = |generations: u8| {
        let mut program = program.to_vec();
        let at = program.windows(TAG.len()).position(|bytes| bytes == TAG).unwrap() + TAG.len();
        program[at..at + 4].copy_from_slice(&[&choices.map(u8::from)[..], &[generations]].concat());
        let mut game =
            if computer == Computer::St { Game::on_st(&program, None) } else { Game::on_c64(&program, Standard::Pal) };
        let population = game.finish();
        (game.machine.stats().cycles, population)
    };
    let ((start, _), (end, population)) = (run(0), run(GENERATIONS));
    ((end - start) / u64::from(GENERATIONS), population)
}

fn main() {
    let glider = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&glider, "bo$2bo$3o!").unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../guests/life-methods");
    println!("| Life, B3/S23 | start | step | adding around | ratio | step and drawing | generations a second |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (computer, machine, name, hertz) in
        [(Computer::St, Target::St, "ST", 8_021_247.0), (Computer::C64, Target::C64, "C64", 985_248.0)]
    {
        let program = petri_compiler::build(&source, &Options::new(machine)).unwrap().prg;
        for (view, is_soup) in [("text", false), ("text", true), ("pixels", false), ("pixels", true)] {
            let [ours, theirs] =
                [false, true].map(|adds| step_cycles(computer, &program, [adds, view == "pixels", is_soup]));
            assert!(ours.1 == theirs.1 && ours.0 < theirs.0, "{name} {view}: {ours:?} against {theirs:?}");
            let arguments = ["--view", view, glider.path().to_str().unwrap()];
            let game = cycles_per_generation(computer, &arguments[..if is_soup { 2 } else { 3 }], GENERATIONS.into());
            let (start, ratio, rate) =
                (if is_soup { "soup" } else { "glider" }, ours.0 as f64 / theirs.0 as f64, hertz / game as f64);
            println!("| {name}, {view} | {start} | {} | {} | {ratio:.3} | {game} | {rate:.1} |", ours.0, theirs.0);
        }
    }
}
