//! Loops that permute their variables.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (mut a, mut b, mut c, mut d, mut e) = black_box((1_u32, 2_u32, 3_u32, 4_u8, 5_u8));
    for round in 0..black_box(11_u8) {
        (a, b, c, d, e) = (b, c, a, e, d);
        if round % 3 == 0 {
            (a, b) = (b, a.wrapping_add(c << 9));
        }
    }
    println!("{a} {b} {c} {d} {e}");
}
