//! A caller's pointer survives a callee that only steps through it.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn double(words: &mut [u16; 50]) {
    words.iter_mut().for_each(|word| *word = word.wrapping_mul(2));
}

fn main() {
    let mut words = [3; 50];
    let words = black_box(&mut words);
    double(words);
    double(words);
    println!("{} {}", words[0], words[49]);
}
