//! Filling an area from a stack of places.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

const W: usize = 40;
const H: usize = 25;
static mut GRID: [[u8; W]; H] = [[0; W]; H];

#[inline(never)]
fn flood(grid: &mut [[u8; W]; H], x: u8, y: u8, colour: u8) -> u16 {
    let (mut stack, mut top, mut count) = ([(0_u8, 0_u8); 200], 1, 0);
    stack[0] = (x, y);
    while top > 0 {
        top -= 1;
        let (x, y) = stack[top];
        for (dx, dy) in [(1_i8, 0_i8), (-1, 0), (0, 1), (0, -1)] {
            let (nx, ny) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if (nx as usize) < W && (ny as usize) < H && grid[ny as usize][nx as usize] >= 100 && top < stack.len() {
                grid[ny as usize][nx as usize] = colour;
                stack[top] = (nx, ny);
                top += 1;
                count += 1;
            }
        }
    }
    count
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let grid = unsafe { &mut GRID };
    fill(grid.as_flattened_mut(), seed);
    (1..6).map(|n| flood(grid, n * 7, n * 4, n)).sum()
}
