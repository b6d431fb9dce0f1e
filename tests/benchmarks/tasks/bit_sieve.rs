//! The sieve of Eratosthenes, with a bit for each odd number.

#![no_std]
#![no_main]

include!("../common/main.rs");

const COUNT: u16 = 8000;

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut crossed, mut primes) = ([0_u8; COUNT as usize / 8], seed);
    for i in 0..COUNT {
        if crossed[usize::from(i / 8)] & 1 << (i % 8) == 0 {
            let prime = 2 * i + 3;
            let mut multiple = i + prime;
            while multiple < COUNT {
                crossed[usize::from(multiple / 8)] |= 1 << (multiple % 8);
                multiple += prime;
            }
            primes += 1;
        }
    }
    primes
}
