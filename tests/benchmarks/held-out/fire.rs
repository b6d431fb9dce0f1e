//! Flames that rise and cool, through a table of colours.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

const SHADES: [u8; 8] = [0, 9, 2, 8, 10, 7, 7, 1];

static mut HEAT: [[u8; 40]; 14] = [[0; 40]; 14];
static mut COLOURS: [[u8; 40]; 12] = [[0; 40]; 12];

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, heat, colours, mut sum) = (Random(seed), unsafe { &mut HEAT }, unsafe { &mut COLOURS }, 0);
    for frame in 0..6 {
        for x in 0..40 {
            heat[12][x] = random.next() % 64;
            heat[13][x] = 63;
        }
        for y in 0..12 {
            for x in 1..39 {
                let around = heat[y + 1][x - 1] + heat[y + 1][x] + heat[y + 1][x + 1] + heat[y + 2][x];
                let cooled = (around / 4).saturating_sub(2);
                heat[y][x] = cooled;
                colours[y][x] = SHADES[usize::from(cooled >> 3)];
            }
        }
        sum += u16::from(colours[11 - frame][frame + 9]) + u16::from(heat[9][frame + 20]);
    }
    sum
}
