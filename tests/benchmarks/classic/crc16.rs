//! CRC-16/CCITT, a bit at a time.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut data = [0_u8; 500];
    fill(&mut data, seed);
    let mut crc = 0xffff_u16;
    for &byte in &data {
        crc ^= u16::from(byte) << 8;
        for _ in 0..8 {
            crc = if crc & 0x8000 != 0 { crc << 1 ^ 0x1021 } else { crc << 1 };
        }
    }
    crc
}
