//! Square roots of longs, and greatest common divisors.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    (1..60).fold(0, |sum: u16, n: u16| {
        let root = root(u32::from(n + seed) * 1_000_003);
        sum.wrapping_add(root).wrapping_add(divisor(root, n * 35))
    })
}

fn root(mut rest: u32) -> u16 {
    let (mut root, mut bit) = (0, 1 << 30);
    while bit != 0 {
        if rest >= root + bit {
            rest -= root + bit;
            root = (root >> 1) + bit;
        } else {
            root >>= 1;
        }
        bit >>= 2;
    }
    root as u16
}

fn divisor(mut a: u16, mut b: u16) -> u16 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
