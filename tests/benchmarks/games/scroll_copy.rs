//! Scrolling 21 rows to the left and upwards, with the library.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

static mut SCREEN: [u8; 1000] = [0; 1000];

#[inline(never)]
fn left(screen: &mut [u8; 1000], random: &mut Random) {
    for row in screen.chunks_exact_mut(40).take(21) {
        row.copy_within(1.., 0);
        row[39] = random.next();
    }
}

#[inline(never)]
fn up(screen: &mut [u8; 1000]) {
    screen.copy_within(40..880, 0);
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, screen, mut sum) = (Random(seed), unsafe { &mut SCREEN }, 0);
    for frame in 0..10 {
        left(screen, &mut random);
        up(screen);
        sum += u16::from(screen[199 - frame]);
    }
    sum
}
