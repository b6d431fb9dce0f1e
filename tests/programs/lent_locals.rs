//! Locals that only a callee touches after they are filled. On the 6502 it finds them without being passed a pointer.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn mark(buffer: &mut [u8; 700], every: usize) -> u16 {
    buffer.iter_mut().step_by(every).for_each(|byte| *byte += 3);
    buffer.iter().map(|&byte| u16::from(byte)).sum()
}

#[inline(never)]
fn diagonal(rows: &mut [[u8; 40]; 25], round: u8) -> u16 {
    (0..25).for_each(|row| rows[row][row] ^= round);
    rows.as_flattened().iter().map(|&byte| u16::from(byte)).sum()
}

#[inline(never)]
fn litter() {
    black_box(&mut [0x55u8; 1800]);
}

#[inline(never)]
fn work(round: u8) {
    let (mut buffer, mut rows, neighbour) = ([0; 700], [[1; 40]; 25], black_box([round; 4]));
    println!("{} {} {neighbour:?}", mark(&mut buffer, black_box(7)), mark(&mut buffer, black_box(1)));
    println!("{} {}", diagonal(&mut rows, round), diagonal(&mut rows, round + 1));
}

fn main() {
    for round in 1..black_box(3) {
        litter();
        work(round);
    }
}
