//! Recursion that keeps many bytes alive across its calls.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn mix(depth: u8, a: u128, b: u128, c: u128) -> u128 {
    if depth == 0 {
        return a ^ b ^ c;
    }
    let (d, e) = black_box((a.wrapping_add(b), b.wrapping_sub(c)));
    black_box(mix(depth - 1, b, d, e)).wrapping_add(a).wrapping_sub(b) ^ c.wrapping_add(d) ^ e
}

fn main() {
    println!("{:x}", mix(black_box(20), u128::MAX / 7, 3, u128::MAX / 11));
}
