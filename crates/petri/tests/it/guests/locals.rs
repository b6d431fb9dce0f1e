//! Every variable follows from `n`, so a wrong value can be told at any instruction.

#![no_std]
#![no_main]

use core::hint::black_box;

petri_guest::entry!(main);

#[inline(never)]
fn mix(word: u16, long: u32) -> u8 {
    let byte = (word >> 3) as u8;
    black_box(long.rotate_left(byte.into())) as u8 ^ byte
}

#[inline(always)]
fn spread(word: u16) -> u32 {
    let long = u32::from(word) * 70_001;
    black_box(long)
}

#[inline(never)]
fn descend(n: u8) -> u8 {
    let word = u16::from(n) * 259 + 1000;
    let below = if n == 0 { 0 } else { descend(n - 1) };
    black_box(below) ^ mix(word, spread(word))
}

fn main() {
    for n in 0..black_box(6u8) {
        let word = u16::from(n) * 259 + 1000;
        let signed = -i16::from(n) * 77;
        let long = spread(word);
        let pair = (n, word);
        let array = [word, word + 1];
        if n % 2 == 0 {
            black_box(mix(word, long));
        }
        black_box(&array);
        black_box((signed, long, pair.1));
    }
    descend(black_box(3));
}
