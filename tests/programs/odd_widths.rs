//! Small arrays, which LLVM turns into 24-bit and 48-bit integers.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn turn(colour: [u8; 3]) -> [u8; 3] {
    [colour[2], colour[0].wrapping_add(200), colour[1]]
}

#[inline(never)]
fn triangle(n: u32) -> u32 {
    (0..n).fold(0, |sum: u32, i| sum.wrapping_add(i.wrapping_mul(i)))
}

fn main() {
    let (colour, words) = black_box(([1, 2, 255], [[1_u16, 2, 3], [1, 2, 4]]));
    println!(
        "{:?} {} {} {}",
        turn(turn(colour)),
        turn(colour) == [255, 201, 2],
        words[0] == words[1],
        triangle(black_box(300))
    );
}
