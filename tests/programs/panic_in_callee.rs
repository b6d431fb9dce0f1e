//! A panic's message may point into frames all the way up.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn check(values: &[u16; 3]) {
    let doubled = black_box(values.map(|value| value * 2));
    assert!(doubled[0] > 100, "{values:?} became {doubled:?}");
}

fn main() {
    check(black_box(&[60, 1, 2]));
    println!("passed once");
    check(black_box(&[1, 2, 3]));
}
