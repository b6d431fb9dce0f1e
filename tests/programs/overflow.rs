//! Overflow wraps, or panics where it is checked.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (mut small, mut wide) = black_box((250_u8, i32::MAX / 9));
    for _ in 0..3 {
        (small, wide) = (small + 2, wide * 2);
        println!("{small} {wide}");
    }
}
