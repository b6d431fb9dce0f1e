//! Division: digit sums and greatest common divisors.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut total = 0;
    for n in 0..150 {
        let (mut a, mut b) = (n * 397 + seed, 30030);
        let mut rest = a;
        while rest != 0 {
            total += rest % 10;
            rest /= 10;
        }
        while b != 0 {
            (a, b) = (b, a % b);
        }
        total += a;
    }
    total
}
