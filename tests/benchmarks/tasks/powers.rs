//! Whole powers of floating-point numbers. The result leaves out the bits that rounding changes.

#![no_std]
#![no_main]

include!("../common/main.rs");

fn power(mut base: f32, mut exponent: u8) -> f32 {
    let mut product = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            product *= base;
        }
        (base, exponent) = (base * base, exponent >> 1);
    }
    product
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut base, mut sum) = (f32::from(seed), 0.0);
    for _ in 0..12 {
        base += 0.03125;
        for exponent in 0..12 {
            sum += power(base, exponent);
        }
    }
    sum as u16
}
