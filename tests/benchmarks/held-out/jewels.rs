//! Finding rows of three, removing them, and letting the rest fall.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]

include!("../common/main.rs");
include!("../common/random.rs");

struct Board {
    cells: [[u8; 8]; 8],
    marked: [[bool; 8]; 8],
}

impl Board {
    fn mark(&mut self) {
        for y in 0..8 {
            for x in 0..8 {
                let jewel = self.cells[y][x];
                if x < 6 && self.cells[y][x + 1] == jewel && self.cells[y][x + 2] == jewel {
                    (self.marked[y][x], self.marked[y][x + 1], self.marked[y][x + 2]) = (true, true, true);
                }
                if y < 6 && self.cells[y + 1][x] == jewel && self.cells[y + 2][x] == jewel {
                    (self.marked[y][x], self.marked[y + 1][x], self.marked[y + 2][x]) = (true, true, true);
                }
            }
        }
    }

    fn collapse(&mut self, random: &mut Random) -> u16 {
        let mut removed = 0;
        for x in 0..8 {
            let mut to = 8;
            for y in (0..8).rev() {
                if !core::mem::take(&mut self.marked[y][x]) {
                    to -= 1;
                    self.cells[to][x] = self.cells[y][x];
                }
            }
            removed += to as u16;
            for y in 0..to {
                self.cells[y][x] = random.next() % 4;
            }
        }
        removed
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut board) = (Random(seed), Board { cells: [[0; 8]; 8], marked: [[false; 8]; 8] });
    let mut score = 0;
    for _ in 0..20 {
        board.mark();
        score += board.collapse(&mut random);
        let (x, y) = (usize::from(random.next() % 4), usize::from(random.next() % 8));
        board.cells[y].swap(x, x + 1);
    }
    score
}
