//! Keeping sprites in order of height, with the library in Rust and by insertion in C.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut ys, mut speeds, mut order, mut sum) = (Random(seed), [0_u8; 16], [0_i8; 16], [0_u8; 16], 0);
    for i in 0..16 {
        (order[i], ys[i], speeds[i]) = (i as u8, random.next(), (random.next() % 8) as i8 - 4);
    }
    for frame in 0..100 {
        for (y, &speed) in ys.iter_mut().zip(&speeds) {
            *y = y.wrapping_add_signed(speed);
        }
        order.sort_unstable_by_key(|&sprite| ys[usize::from(sprite)]);
        sum += u16::from(ys[usize::from(order[frame % 16])]);
    }
    sum
}
