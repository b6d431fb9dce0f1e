//! A function that never returns calls its caller again, and then reads the first call's locals.

#![no_std]
#![no_main]

use core::hint::black_box as hide;

use petri_guest::println;

petri_guest::entry!(main);

struct Trail<'a> {
    marks: [u8; 4],
    before: Option<&'a Trail<'a>>,
}

#[inline(never)]
fn play(level: u8, before: Option<&Trail>) {
    let trail = Trail { marks: [level; 4], before };
    if hide(&trail).marks[0] != 0 {
        game_over(&trail)
    }
}

#[cold]
#[inline(never)]
fn game_over(trail: &Trail) -> ! {
    play(trail.marks[3] - 1, Some(trail));
    let sum: u16 = core::iter::successors(Some(trail), |trail| trail.before).map(|it| u16::from(it.marks[1])).sum();
    println!("{sum}");
    petri_guest::exit(0)
}

fn main() {
    play(hide(200), None);
}
