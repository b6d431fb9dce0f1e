//! CRC-32, a bit at a time.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut data = [0_u8; 400];
    fill(&mut data, seed);
    let mut crc = !0_u32;
    for &byte in &data {
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = if crc & 1 != 0 { crc >> 1 ^ 0xedb8_8320 } else { crc >> 1 };
        }
    }
    (crc >> 16) as u16 ^ crc as u16
}
