//! Searching, comparing and rearranging slices.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut numbers: [u16; 11] = black_box([2, 3, 5, 7, 11, 13, 300, 301, 4000, 50_000, 65_535]);
    println!("{:?} {:?}", numbers.binary_search(&301), numbers.binary_search(&8));
    numbers.rotate_left(black_box(4));
    numbers[2..9].reverse();
    println!("{numbers:?} {:?}", black_box(b"abcd".as_slice()).cmp(black_box(b"abd")));
    println!("{} {:?}", numbers.starts_with(black_box(&[11, 13])), numbers.rchunks(4).map(|chunk| chunk[0]).max());
}
