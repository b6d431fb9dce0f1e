//! The Speck32/64 cipher.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut keys, mut words) = ([0_u16; 22], [0x0908, 0x1110, 0x1918]);
    keys[0] = seed;
    for i in 0..21 {
        (words[i % 3], keys[i + 1]) = round(words[i % 3], keys[i], i as u16);
    }
    let (mut x, mut y) = (0x6574, 0x694c);
    for _ in 0..50 {
        for &key in &keys {
            (x, y) = round(x, y, key);
        }
    }
    x ^ y
}

fn round(x: u16, y: u16, key: u16) -> (u16, u16) {
    let x = x.rotate_right(7).wrapping_add(y) ^ key;
    (x, y.rotate_left(2) ^ x)
}
