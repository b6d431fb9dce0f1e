//! Drawing a level of 2 by 2 blocks as characters and colours.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

static mut LEVEL: [u8; 64 * 12] = [0; 64 * 12];
static mut BLOCKS: [[u8; 5]; 32] = [[0; 5]; 32];
static mut SCREEN: [u8; 1000] = [0; 1000];
static mut COLOURS: [u8; 1000] = [0; 1000];

#[inline(never)]
fn draw(left: u8) {
    let (level, blocks, screen, colours) = unsafe { (&LEVEL, &BLOCKS, &mut SCREEN, &mut COLOURS) };
    for y in 0..12 {
        for x in 0..20 {
            let block = &blocks[usize::from(level[y * 64 + usize::from(left) + x] % 32)];
            let at = y * 80 + x * 2;
            (screen[at], screen[at + 1], screen[at + 40], screen[at + 41]) = (block[0], block[1], block[2], block[3]);
            (colours[at], colours[at + 1], colours[at + 40], colours[at + 41]) =
                (block[4], block[4], block[4], block[4]);
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    fill(unsafe { &mut LEVEL }, seed);
    fill(unsafe { BLOCKS.as_flattened_mut() }, seed + 1);
    let mut sum = 0;
    for left in 0..8 {
        draw(left * 5);
        sum += unsafe { u16::from(SCREEN[usize::from(left) * 100] ^ COLOURS[usize::from(left) + 500]) };
    }
    sum
}
