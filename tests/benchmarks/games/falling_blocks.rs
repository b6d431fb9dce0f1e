//! Dropping pieces into a well, and clearing its full rows.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]

include!("../common/main.rs");
include!("../common/random.rs");

const SHAPES: [u16; 8] = [0x000f, 0x0033, 0x0027, 0x0036, 0x0063, 0x0071, 0x1111, 0x0001];

struct Well([[u8; 10]; 20]);

impl Well {
    fn fits(&self, shape: u16, left: u8, top: u8) -> bool {
        for y in 0..4 {
            for x in 0..4 {
                if shape >> (y * 4 + x) & 1 != 0 {
                    let (column, row) = (usize::from(left + x), usize::from(top + y));
                    if column >= 10 || row >= 20 || self.0[row][column] != 0 {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn place(&mut self, mut shape: u16, left: usize, top: usize) {
        for y in top..top + 4 {
            for x in left..left + 4 {
                if shape & 1 != 0 {
                    self.0[y][x] = 1;
                }
                shape >>= 1;
            }
        }
    }

    fn clear(&mut self) -> u16 {
        let mut cleared = 0;
        for y in 0..20 {
            if self.0[y].iter().filter(|&&cell| cell != 0).count() >= 6 {
                for row in (1..=y).rev() {
                    self.0[row] = self.0[row - 1];
                }
                self.0[0] = [0; 10];
                cleared += 1;
            }
        }
        cleared
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut well, mut sum) = (Random(seed), Well([[0; 10]; 20]), 0);
    for _ in 0..24 {
        let (shape, left, mut top) = (SHAPES[usize::from(random.next() % 8)], random.next() % 8, 0);
        if well.fits(shape, left, 0) {
            while well.fits(shape, left, top + 1) {
                top += 1;
            }
            well.place(shape, left.into(), top.into());
            sum += u16::from(top) + well.clear() * 100;
        }
    }
    sum
}
