//! A CRC of eight bits, a bit at a time.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut data, mut crc) = ([0; 1024], 0_u8);
    fill(&mut data, seed);
    for byte in data {
        crc ^= byte;
        for _ in 0..8 {
            crc = if crc & 0x80 != 0 { crc << 1 ^ 0x1d } else { crc << 1 };
        }
    }
    crc.into()
}
