//! LLVM gives each used field of `SCORE` a place of its own.

#![no_std]
#![no_main]

use core::hint::black_box;

petri_guest::entry!(main);

#[repr(C)]
struct Score {
    hits: u8,
    misses: u8,
    unused: u8,
    bonus: u8,
}

static mut SCORE: Score = Score { hits: 0, misses: 0, unused: 77, bonus: 0 };
static mut GO: bool = false;

#[inline(never)]
fn count(n: u8) {
    unsafe { (SCORE.hits, SCORE.misses, SCORE.bonus) = (SCORE.hits + n, SCORE.misses + 2 * n, SCORE.bonus + 3 * n) };
}

#[inline(never)]
fn total() -> u8 {
    unsafe { SCORE.hits + SCORE.misses + SCORE.bonus }
}

fn main() -> u8 {
    (0..black_box(3)).for_each(count);
    petri_guest::println!("ready");
    while !unsafe { (&raw const GO).read_volatile() } {}
    total()
}
