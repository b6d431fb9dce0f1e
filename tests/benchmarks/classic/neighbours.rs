//! Blurring a grid, with two indices.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut grid, mut next) = ([[0_u8; 32]; 20], [[0_u8; 32]; 20]);
    fill(grid.as_flattened_mut(), seed);
    for _ in 0..2 {
        blur(&grid, &mut next);
        blur(&next, &mut grid);
    }
    grid.iter().map(|row| u16::from(row[9])).sum()
}

fn blur(from: &[[u8; 32]; 20], to: &mut [[u8; 32]; 20]) {
    for y in 1..19 {
        for x in 1..31 {
            let sum = u16::from(from[y - 1][x])
                + u16::from(from[y + 1][x])
                + u16::from(from[y][x - 1])
                + u16::from(from[y][x + 1]);
            to[y][x] = (sum / 4) as u8;
        }
    }
}
