//! Factorials of 32 bits, by recursion.

#![no_std]
#![no_main]

include!("../common/main.rs");

fn factorial(n: u8) -> u32 {
    if n < 2 { 1 } else { u32::from(n) * factorial(n - 1) }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    (0..120).fold(0_u32, |sum, n: u8| sum.wrapping_add(factorial((n + seed as u8) % 13))) as u16
        ^ (factorial(seed as u8 + 11) >> 16) as u16
}
