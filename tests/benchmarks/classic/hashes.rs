//! FNV-1a of bytes from a linear congruential generator.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut state, mut hash) = (u32::from(seed), 0x811c_9dc5_u32);
    for _ in 0..200 {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12345);
        hash = (hash ^ state >> 16 & 0xff).wrapping_mul(0x0100_0193);
    }
    (hash ^ hash >> 16) as u16
}
