//! The distances from a square to all others, breadth first.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

const WIDTH: usize = 20;
const HEIGHT: usize = 16;
const FAR: u8 = 255;

struct Search {
    walls: [[u8; WIDTH]; HEIGHT],
    distances: [[u8; WIDTH]; HEIGHT],
    queue: [(u8, u8); 64],
    end: u8,
}

impl Search {
    fn visit(&mut self, x: u8, y: u8, distance: u8) {
        let (column, row) = (usize::from(x), usize::from(y));
        if column < WIDTH && row < HEIGHT && self.walls[row][column] < 200 && self.distances[row][column] == FAR {
            self.distances[row][column] = distance;
            self.queue[usize::from(self.end % 64)] = (x, y);
            self.end = self.end.wrapping_add(1);
        }
    }

    fn spread(&mut self, x: u8, y: u8) -> u16 {
        let (mut start, mut sum) = (self.end, 0);
        self.distances = [[FAR; WIDTH]; HEIGHT];
        self.visit(x, y, 0);
        while start != self.end {
            let (x, y) = self.queue[usize::from(start % 64)];
            start = start.wrapping_add(1);
            let distance = self.distances[usize::from(y)][usize::from(x)] + 1;
            sum += u16::from(distance);
            self.visit(x + 1, y, distance);
            self.visit(x.wrapping_sub(1), y, distance);
            self.visit(x, y + 1, distance);
            self.visit(x, y.wrapping_sub(1), distance);
        }
        sum
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut search =
        Search { walls: [[0; WIDTH]; HEIGHT], distances: [[0; WIDTH]; HEIGHT], queue: [(0, 0); 64], end: 0 };
    fill(search.walls.as_flattened_mut(), seed);
    (1..5).map(|n| search.spread(n * 4, n * 3)).sum()
}
