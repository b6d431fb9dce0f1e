//! Loops and tables in the forms that passes rewrite, each at its edges.

#![no_std]
#![no_main]

use core::hint::black_box;
use petri_guest::println;

petri_guest::entry!(main);

fn mix(sum: u16, value: impl Into<u16>) -> u16 {
    sum.wrapping_mul(31).wrapping_add(value.into())
}

#[inline(never)]
fn inclusive(cells: &[u8; 256], wanted: u8) -> [u16; 4] {
    let find = |mut range: core::ops::RangeInclusive<u8>| range.find(|&at| cells[usize::from(at)] == wanted);
    let mut kept = 3..=150_u8;
    let first = kept.find(|&at| cells[usize::from(at)] == wanted);
    let mut sum = 0;
    for at in 1..=254_u8 {
        if cells[usize::from(at)] == wanted {
            break;
        }
        sum = mix(sum, at);
    }
    for at in (1..=200_u8).rev() {
        if cells[usize::from(at)] == wanted {
            break;
        }
        sum = mix(sum, at);
    }
    [sum, first.unwrap_or(0).into(), kept.fold(0, mix), find(black_box(250..=255)).unwrap_or(0).into()]
}

#[inline(never)]
fn between(cells: &[u8; 256], first: u8, last: u8) -> u16 {
    let mut sum = 0;
    for at in first..=last {
        if cells[usize::from(at)] == 200 {
            return 1;
        }
        sum = mix(sum, at);
    }
    for at in first / 8..=last / 8 {
        if at > 5 && cells[usize::from(at)] == last {
            return 2;
        }
        sum = mix(sum, at);
    }
    for at in first as i8..=last as i8 {
        if cells[usize::from(at as u8)] == 200 {
            return 3;
        }
        sum = mix(sum, at as u8);
    }
    sum
}

#[inline(never)]
fn around(grid: &[[u8; 16]; 16], x: i8, y: i8) -> u16 {
    let mut sum = 0;
    for dy in -2..=1 {
        for dx in -3..=3_i8 {
            let cell = grid.get((y + dy) as usize).and_then(|row| row.get((x + dx) as usize));
            sum = mix(sum, if dx < 2 { cell.copied().unwrap_or(9) } else { 1 });
        }
    }
    sum
}

#[inline(never)]
fn steps(grid: &[[u8; 16]; 16], x: i16, y: i16, changed: usize) -> u16 {
    let (mut sum, mut written) = (0, [3_u16, 500, 7, 9]);
    written[changed] = 1;
    for (dx, dy) in [(300_i16, 0_i16), (-300, 0), (0, 2000), (0, -2000), (-1, 1)] {
        let (column, row) = ((x + dx) >> 8, (y + dy) >> 8);
        if (0..16).contains(&column) && (0..16).contains(&row) {
            sum = mix(sum, grid[row as usize][column as usize]);
        }
    }
    written.into_iter().fold(sum, mix)
}

#[inline(never)]
fn way(direction: u8) -> (i8, i8) {
    match direction % 4 {
        0 => (0, -1),
        1 => (-7, 0),
        2 => (0, 5),
        _ => (1, 100),
    }
}

#[inline(never)]
fn rings(start: u8, length: u8) -> u16 {
    let (mut small, mut large, mut sum) = (start, u16::from(start) * 200, 0);
    for round in 0..40_u8 {
        (small, large) = (small.wrapping_add(1) % 6, large.wrapping_add(round.into()) % u16::from(length));
        let (tens, digit) = (large.wrapping_mul(777) / 10, (large.wrapping_mul(777) % 10) as u8);
        sum = [small.into(), large, tens, digit.into(), ((round & 31) % 17).into()].into_iter().fold(sum, mix);
    }
    sum
}

#[inline(never)]
fn pairs(cells: &[u8; 256], first: usize) -> u16 {
    let mut short: [(u16, u8); 60] = core::array::from_fn(|at| (u16::from(cells[at]) * 201, cells[at + 60]));
    let mut long: [u16; 300] = core::array::from_fn(|at| at as u16 * 211);
    for at in (1..short.len()).rev() {
        short[at] = (short[at - 1].0 ^ short[at].0, short[at - 1].1);
    }
    for at in first..short.len() - 1 {
        let other = usize::from(short[at].1) + at / 2;
        long[other] = long[other].wrapping_add(short[at + 1].0);
    }
    black_box(long).into_iter().fold(0, mix)
}

#[inline(never)]
fn runs(cells: &[u8]) -> u16 {
    let (mut lengths, mut count, mut last) = ([0_u8; 256], 0, 9);
    for cell in cells.iter().map(|cell| cell % 4).filter(|&cell| cell != 0) {
        if cell == last {
            lengths[count - 1] += 1;
        } else {
            (count, last) = (count + 1, cell);
        }
    }
    lengths[..count].iter().copied().fold(0, mix)
}

fn main() {
    let cells: [u8; 256] = black_box(core::array::from_fn(|at| (at as u8).wrapping_mul(at as u8 | 5) / 2));
    let grid = black_box(core::array::from_fn(|y| core::array::from_fn(|x| cells[y * 16 + x])));
    for wanted in [200, cells[1], cells[150], cells[200], cells[254], cells[255]] {
        println!("{:?}", inclusive(&cells, black_box(wanted)));
    }
    for (first, last) in black_box([(0, 255), (255, 255), (9, 8), (128, 127), (0, 0), (100, 127), (250, 3)]) {
        println!("{}", between(&cells, first, last));
    }
    for (x, y) in black_box([(0, 0), (15, 15), (7, 17), (-3, 8), (12, 14)]) {
        let fine = [x, y].map(|it| i16::from(it) * 256);
        println!("{} {} {:?}", around(&grid, x, y), steps(&grid, fine[0], fine[1] + 255, x as usize % 4), way(y as u8));
    }
    for (start, length) in black_box([(0, 1), (5, 7), (11, 24), (12, 255), (255, 100)]) {
        let first = usize::from(start);
        println!("{} {} {}", rings(start, length), pairs(&cells, first), runs(&cells[first..]));
    }
}
