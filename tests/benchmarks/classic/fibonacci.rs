//! Recursion.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    fibonacci(seed as u8 + 17)
}

fn fibonacci(n: u8) -> u16 {
    if n < 2 { n.into() } else { fibonacci(n - 1) + fibonacci(n - 2) }
}
