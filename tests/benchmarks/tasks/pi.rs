//! Digits of pi, four at a time, by the spigot method.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut rests, mut carry, mut sum) = ([2000_u16; 113], 0, seed);
    for length in (1..9).rev().map(|group| group * 14) {
        let mut held = 0_u32;
        for i in (1..=length).rev() {
            held += u32::from(rests[i]) * 10000;
            let divisor = 2 * i as u32 - 1;
            rests[i] = (held % divisor) as u16;
            held /= divisor;
            if i > 1 {
                held *= i as u32 - 1;
            }
        }
        sum = sum.wrapping_mul(3).wrapping_add(carry + (held / 10000) as u16);
        carry = (held % 10000) as u16;
    }
    sum
}
