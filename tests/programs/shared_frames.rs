//! Locals that fit in the C64 only because they are never alive together, around some that are.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(always)]
fn phase(seed: u8, kept: &mut [u8; 300]) -> u8 {
    let mut scratch = [seed; 12_000];
    black_box(&mut scratch)[usize::from(seed)] = kept[7];
    for round in 0..2 {
        let mut inner = [round; 200];
        kept[7] = kept[7].wrapping_add(black_box(&mut inner)[3] ^ black_box(&scratch)[199]);
    }
    scratch[..20].iter().fold(0, |sum: u8, &byte| sum.rotate_left(1) ^ byte)
}

fn main() {
    let mut kept = black_box([5; 300]);
    println!("{} {} {}", phase(1, &mut kept), phase(2, &mut kept), phase(3, &mut kept));
    println!("{} {} {}", phase(4, &mut kept), phase(5, &mut kept), black_box(&kept)[7]);
}
