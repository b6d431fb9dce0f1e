//! Division with divisors of every length.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (mut x, mut sum) = (black_box(0x2545_f491_4f6c_dd1d_u64), 0_u64);
    for bits in 0..64 {
        x = x.rotate_left(17).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let y = x.swap_bytes() >> bits | 1;
        let (narrow, divisor) = (x as u32, (y as u32) >> (bits % 32) | 1);
        sum = sum.rotate_left(5) ^ (x / y) ^ (x % y) ^ u64::from(narrow / divisor) << 32 ^ u64::from(narrow % divisor);
    }
    println!("{sum:x}");
}
