//! Stars in parallel arrays, plotted into a bitmap of cells.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

const COUNT: usize = 48;

static mut BITMAP: [u8; 8000] = [0; 8000];

fn flip(bitmap: &mut [u8; 8000], x: u16, y: u8) -> u8 {
    let at = usize::from(y >> 3) * 320 + usize::from(x & !7) + usize::from(y & 7);
    bitmap[at] ^= 0x80 >> (x & 7);
    bitmap[at]
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, bitmap, mut sum) = (Random(seed), unsafe { &mut BITMAP }, 0_u16);
    let (mut xs, mut ys, mut speeds) = ([0_u16; COUNT], [0_u8; COUNT], [0_u8; COUNT]);
    for i in 0..COUNT {
        (xs[i], ys[i], speeds[i]) = (u16::from(random.next()) << 6, random.next() % 128, random.next());
    }
    for _ in 0..20 {
        for i in 0..COUNT {
            flip(bitmap, xs[i] >> 6, ys[i]);
            xs[i] += u16::from(speeds[i]);
            if xs[i] >= 320 << 6 {
                (xs[i], ys[i]) = (0, random.next() % 128 + 40);
            }
            sum = sum.wrapping_add(flip(bitmap, xs[i] >> 6, ys[i]).into());
        }
    }
    sum
}
