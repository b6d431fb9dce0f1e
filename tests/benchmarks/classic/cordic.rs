//! Sines by CORDIC, in fixed point.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    (0..100).fold(seed, |sum, step: i16| sum.wrapping_add(sine(step * 251 - 12000 + seed as i16) as u16))
}

const ANGLES: [i16; 13] = [6434, 3798, 2007, 1019, 511, 256, 128, 64, 32, 16, 8, 4, 2];

fn sine(mut angle: i16) -> i16 {
    let (mut x, mut y) = (4975_i16, 0_i16);
    for (i, &turn) in ANGLES.iter().enumerate() {
        let (dx, dy) = (y >> i, x >> i);
        if angle >= 0 {
            (x, y, angle) = (x - dx, y + dy, angle - turn);
        } else {
            (x, y, angle) = (x + dx, y - dy, angle + turn);
        }
    }
    y
}
