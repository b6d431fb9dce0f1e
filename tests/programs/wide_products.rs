//! What LLVM works out in 256 bits.

#![no_std]
#![no_main]

use core::hint::black_box as hide;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for (a, b, c) in [(u128::MAX, 3, 5), (1 << 100, 1 << 27, u128::MAX), (7, 9, 0), (u128::MAX, u128::MAX, u128::MAX)] {
        let (low, high) = hide(a).carrying_mul(hide(b), hide(c));
        println!("{low:x} {high:x} {}", hide(a).carrying_mul(hide(b), hide(c)).1 == 0);
        println!("{}", hide(a).carrying_mul_add(hide(b), hide(c), hide(a)).1 > hide(b) / 2);
        println!("{}", hide(a).carrying_mul(hide(b), 0).1 as u8);
    }
}
