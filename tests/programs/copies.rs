//! Copies and fills of many lengths, overlapping both ways.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut memory: [u8; 700] = core::array::from_fn(|index| (index * 7) as u8);
    for (from, to, length) in
        black_box([(0, 1, 600), (3, 0, 513), (10, 20, 256), (9, 3, 0), (301, 5, 37), (2, 5, 13), (1, 7, 99)])
    {
        memory.copy_within(from..from + length, to);
        memory[to..][..length / 2].fill(length as u8);
        println!("{:x}", memory.iter().fold(0_u16, |sum, &byte| sum.rotate_left(3).wrapping_add(byte.into())));
    }
}
