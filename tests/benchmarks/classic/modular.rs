//! Powers modulo a prime, with products of 32 bits.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    (0..12).fold(0, |sum: u16, n: u16| sum.wrapping_add(power(n * 4001 + seed, 40_000 + n, 65_521 - 2 * n)))
}

fn power(mut base: u16, mut exponent: u16, modulus: u16) -> u16 {
    let times = |a: u16, b: u16| (u32::from(a) * u32::from(b) % u32::from(modulus)) as u16;
    let mut result = 1;
    while exponent != 0 {
        if exponent & 1 != 0 {
            result = times(result, base);
        }
        base = times(base, base);
        exponent >>= 1;
    }
    result
}
