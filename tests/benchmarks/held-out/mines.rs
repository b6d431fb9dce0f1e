//! Counting the mines around each square, and opening a clearing.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]

include!("../common/main.rs");
include!("../common/random.rs");

const SIZE: usize = 14;
const MINE: u8 = 9;

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut counts, mut open) = (Random(seed), [[0_u8; SIZE]; SIZE], [[false; SIZE]; SIZE]);
    for _ in 0..14 {
        counts[usize::from(random.next() % 8 + 5)][usize::from(random.next() % 8 + 3)] = MINE;
    }
    for y in 1..SIZE - 1 {
        for x in 1..SIZE - 1 {
            if counts[y][x] != MINE {
                let mut mines = 0;
                for row in y - 1..y + 2 {
                    for column in x - 1..x + 2 {
                        mines += u8::from(counts[row][column] == MINE);
                    }
                }
                counts[y][x] = mines;
            }
        }
    }
    let (mut stack, mut depth, mut opened) = ([(0_u8, 0_u8); 120], 1, 0);
    stack[0] = (1, 1);
    while depth > 0 {
        depth -= 1;
        let (x, y) = stack[depth];
        for row in y - 1..=y + 1 {
            for column in x - 1..=x + 1 {
                let (r, c) = (usize::from(row), usize::from(column));
                if !(1..SIZE - 1).contains(&r) || !(1..SIZE - 1).contains(&c) || open[r][c] {
                    continue;
                }
                open[r][c] = true;
                opened += 1 + u16::from(counts[r][c]);
                if counts[r][c] == 0 {
                    stack[depth] = (column, row);
                    depth += 1;
                }
            }
        }
    }
    opened
}
