//! Scrolling 21 rows of characters and colours, with two nested loops.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

static mut SCREEN: [u8; 1000] = [0; 1000];
static mut COLOURS: [[u8; 40]; 25] = [[0; 40]; 25];

#[inline(never)]
fn left(screen: &mut [u8; 1000], colours: &mut [[u8; 40]; 25], random: &mut Random) {
    for y in 0..21 {
        for x in 0..39 {
            screen[y * 40 + x] = screen[y * 40 + x + 1];
            colours[y][x] = colours[y][x + 1];
        }
        screen[y * 40 + 39] = random.next();
        colours[y][39] = y as u8;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, screen, colours, mut sum) = (Random(seed), unsafe { &mut SCREEN }, unsafe { &mut COLOURS }, 0);
    for frame in 0..10 {
        left(screen, colours, &mut random);
        sum += u16::from(screen[199 - frame] ^ colours[frame][35]);
    }
    sum
}
