//! Turning and projecting points, in 8.8 fixed point.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut x, mut y, mut sum) = (9000 + seed as i16, -7000, 0_u16);
    let (sine, cosine) = (44 + seed as i16, 251 + seed as i16);
    for _ in 0..100 {
        (x, y) = (times(x, cosine) - times(y, sine), times(x, sine) + times(y, cosine));
        sum = sum.wrapping_add(over(x, (y >> 2) + 5000) as u16);
    }
    sum
}

fn times(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b)) >> 8) as i16
}

fn over(a: i16, b: i16) -> i16 {
    ((i32::from(a) << 8) / i32::from(b)) as i16
}
