//! The sieve of Eratosthenes.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut composite = [false; 4000];
    let mut count = seed;
    for n in 2..composite.len() {
        if !composite[n] {
            count += 1;
            let mut multiple = n + n;
            while multiple < composite.len() {
                composite[multiple] = true;
                multiple += n;
            }
        }
    }
    count
}
