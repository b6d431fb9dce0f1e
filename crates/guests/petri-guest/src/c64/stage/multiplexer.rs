//! More sprites than the VIC has: each of its eight is used again further down.

use crate::c64::raster::*;

pub const MOST: usize = 32;
/// The lines of a sprite, and the one on which the VIC starts it.
const BUSY_LINES: u8 = 22;
/// The lines that the interrupt needs to set a sprite up.
const LATENCY: u8 = 2;
const MULTICOLOUR: u8 = 0x80;

static BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// The sprites of the next frame, in the VIC's coordinates.
pub struct Multiplexer {
    ys: [u8; MOST],
    xs: [u8; MOST],
    x_highs: [u8; MOST],
    pointers: [u8; MOST],
    colours: [u8; MOST],
    count: u8,
    /// From top to bottom. It changes little from frame to frame, so sorting by insertion is quick.
    order: [u8; MOST],
    ordered: u8,
}

fn at(index: u8) -> usize {
    usize::from(index) % MOST
}

impl Multiplexer {
    pub const EMPTY: Self = Self {
        ys: [0; _],
        xs: [0; _],
        x_highs: [0; _],
        pointers: [0; _],
        colours: [0; _],
        count: 0,
        order: [0; _],
        ordered: 0,
    };

    #[inline]
    pub fn add(&mut self, x: u16, y: u8, pointer: u8, colour: u8) {
        let index = usize::from(self.count);
        if index < MOST {
            [self.xs[index], self.x_highs[index]] = x.to_le_bytes();
            (self.ys[index], self.pointers[index], self.colours[index]) = (y, pointer, colour);
            self.count += 1;
        }
    }

    /// Writes the list that is not showing, and returns its start. A sprite for which none of the eight is free in time
    /// is left out.
    pub fn finish(&mut self) -> u8 {
        self.sort();
        let start = if C64_SPRITE_LIST.get() == 0 { LIST as u8 } else { 0 };
        let (mut next, mut x_highs, mut multicolours) = (start, 0, 0);
        for place in 0..core::mem::take(&mut self.count) {
            let (sprite, entry) = (at(self.order[at(place)]), usize::from(next));
            let y = self.ys[sprite];
            if entry >= 2 * LIST {
                break;
            } else if next - start >= 8 && entry >= 8 {
                let before = C64_SPRITE_YS[entry - 8].get();
                if y - before < BUSY_LINES + LATENCY {
                    continue;
                }
                C64_SPRITE_LINES[entry].set(before + BUSY_LINES);
            }
            let (bit, colour) = (BITS[entry % 8], self.colours[sprite]);
            x_highs = if self.x_highs[sprite] != 0 { x_highs | bit } else { x_highs & !bit };
            multicolours = if colour & MULTICOLOUR != 0 { multicolours | bit } else { multicolours & !bit };
            C64_SPRITE_YS[entry].set(y);
            C64_SPRITE_XS[entry].set(self.xs[sprite]);
            C64_SPRITE_POINTERS[entry].set(self.pointers[sprite]);
            C64_SPRITE_COLOURS[entry].set(colour);
            C64_SPRITE_X_HIGHS[entry].set(x_highs);
            C64_SPRITE_MULTICOLOURS[entry].set(multicolours);
            next += 1;
        }
        // Sprites that are not needed wait in the border.
        while next - start < 8 && usize::from(next) < 2 * LIST {
            C64_SPRITE_YS[usize::from(next)].set(0);
            C64_SPRITE_X_HIGHS[usize::from(next)].set(x_highs);
            C64_SPRITE_MULTICOLOURS[usize::from(next)].set(multicolours);
            next += 1;
        }
        C64_SPRITE_LINES.get(usize::from(next)).inspect(|line| line.set(NEVER));
        start
    }

    fn sort(&mut self) {
        let count = self.count;
        if self.ordered > count {
            let mut kept = 0;
            for place in 0..self.ordered {
                let sprite = self.order[at(place)];
                self.order[at(kept)] = sprite;
                kept += u8::from(sprite < count);
            }
        }
        (self.ordered..count).for_each(|sprite| self.order[at(sprite)] = sprite);
        self.ordered = count;
        let mut lowest = 0;
        for place in 0..count {
            let sprite = self.order[at(place)];
            let y = self.ys[at(sprite)];
            if y >= lowest {
                lowest = y;
                continue;
            }
            let mut hole = place;
            while hole > 0 && self.ys[at(self.order[at(hole - 1)])] > y {
                self.order[at(hole)] = self.order[at(hole - 1)];
                hole -= 1;
            }
            self.order[at(hole)] = sprite;
        }
    }
}
