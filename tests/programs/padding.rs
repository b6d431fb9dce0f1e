//! Widths, fills, signs and radixes.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (n, m) = black_box((42_u16, -7_i32));
    println!("[{n:5}] [{n:<5}] [{n:*^7}] [{n:05}] [{m:+04}] [{n:#b}] [{n:#06x}] [{n:o}] [{m:X}]");
    println!("[{:>6}] [{:.2}] [{:1$}]", black_box("ab"), 4, black_box('c'));
}
