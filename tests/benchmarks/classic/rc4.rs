//! The RC4 stream cipher.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut key = [0_u8; 16];
    fill(&mut key, seed);
    let mut state: [u8; 256] = core::array::from_fn(|i| i as u8);
    let mut j = 0_u8;
    for i in 0..256 {
        j = j.wrapping_add(state[i]).wrapping_add(key[i % 16]);
        state.swap(i, j.into());
    }
    let (mut i, mut j, mut sum) = (0_u8, 0_u8, 0_u16);
    for _ in 0..1500 {
        i = i.wrapping_add(1);
        j = j.wrapping_add(state[usize::from(i)]);
        state.swap(i.into(), j.into());
        sum = sum.wrapping_add(state[usize::from(state[usize::from(i)].wrapping_add(state[usize::from(j)]))].into());
    }
    sum
}
