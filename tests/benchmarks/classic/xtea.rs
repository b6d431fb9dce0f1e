//! The XTEA block cipher.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let key = [0x0123_4567, 0x89ab_cdef, seed.into(), 0x7654_3210_u32];
    let (mut a, mut b) = (1_u32, 2_u32);
    for _ in 0..12 {
        let mut sum = 0_u32;
        for _ in 0..32 {
            a = a.wrapping_add((b << 4 ^ b >> 5).wrapping_add(b) ^ sum.wrapping_add(key[sum as usize & 3]));
            sum = sum.wrapping_add(0x9e37_79b9);
            b = b.wrapping_add((a << 4 ^ a >> 5).wrapping_add(a) ^ sum.wrapping_add(key[(sum >> 11) as usize & 3]));
        }
    }
    (a ^ b) as u16
}
