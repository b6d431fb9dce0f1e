//! Rays that step through a map in fixed point.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

static mut MAP: [[u8; 16]; 16] = [[0; 16]; 16];

#[inline(never)]
fn cast(map: &[[u8; 16]; 16], mut x: i16, mut y: i16, dx: i16, dy: i16) -> u8 {
    for steps in 1..=100 {
        x += dx;
        y += dy;
        let (column, row) = (x >> 8, y >> 8);
        if !(0..16).contains(&column) || !(0..16).contains(&row) || map[row as usize][column as usize] > 230 {
            return steps;
        }
    }
    101
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (map, mut sum) = (unsafe { &mut MAP }, 0_u16);
    fill(map.as_flattened_mut(), seed);
    for a in -40_i16..40 {
        for b in [-30, 17, 45] {
            sum += 2000 / u16::from(cast(map, 0x780, 0x840, a, b));
        }
    }
    sum
}
