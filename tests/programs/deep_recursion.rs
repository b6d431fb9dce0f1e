//! Recursion far deeper than the 6502's own stack.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn ackermann(m: u16, n: u16) -> u16 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

fn descend(depth: u16) -> u32 {
    if depth == 0 { 1 } else { black_box(descend(depth - 1)).rotate_left(1) ^ u32::from(depth) }
}

fn main() {
    println!("{} {}", ackermann(black_box(2), 90), descend(black_box(1500)));
}
