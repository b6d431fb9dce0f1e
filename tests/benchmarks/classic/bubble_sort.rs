//! Bubble sort of signed words.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut data, mut x) = ([0_i16; 80], seed);
    for word in &mut data {
        x = x.wrapping_mul(5).wrapping_add(12345);
        *word = x as i16;
    }
    for pass in 1..data.len() {
        for i in 0..data.len() - pass {
            if data[i] > data[i + 1] {
                data.swap(i, i + 1);
            }
        }
    }
    (data[3] ^ data[60]) as u16
}
