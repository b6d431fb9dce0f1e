//! A panic whose place is in `core` itself.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::ops::Bound;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    println!("{}", [1, 2, 3][(Bound::Included(1), Bound::Excluded(black_box(7)))].len());
}
