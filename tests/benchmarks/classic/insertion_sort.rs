//! Insertion sort of bytes.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut data = [0_u8; 150];
    fill(&mut data, seed);
    for i in 1..data.len() {
        let (key, mut j) = (data[i], i);
        while j > 0 && data[j - 1] > key {
            data[j] = data[j - 1];
            j -= 1;
        }
        data[j] = key;
    }
    data.iter().fold(0, |sum: u16, &byte| sum.rotate_left(1) ^ u16::from(byte))
}
