//! Sliding and merging the tiles of a board.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[inline(never)]
fn slide(board: &mut [[u8; 4]; 4]) -> u16 {
    let mut score = 0;
    for row in board.iter_mut() {
        let (mut out, mut n, mut last) = ([0; 4], 0, 0);
        for &tile in row.iter().filter(|&&t| t != 0) {
            if tile == last {
                out[n - 1] = tile + 1;
                score += 1 << (tile & 7);
                last = 0;
            } else {
                out[n] = tile;
                n += 1;
                last = tile;
            }
        }
        *row = out;
    }
    score
}

#[inline(never)]
fn turn(board: &mut [[u8; 4]; 4]) {
    let old = *board;
    for y in 0..4 {
        for x in 0..4 {
            board[y][x] = old[3 - x][y];
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut board, mut sum) = (Random(seed), [[0; 4]; 4], 0_u16);
    for _ in 0..200 {
        let r = random.next();
        let cell = &mut board[(r & 3) as usize][(r >> 6) as usize];
        if *cell == 0 {
            *cell = 1;
        }
        sum += slide(&mut board);
        turn(&mut board);
    }
    sum
}
