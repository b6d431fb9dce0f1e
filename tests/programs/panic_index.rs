//! An index out of bounds ends the program with status 101.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    println!("before");
    println!("{}", [1, 2, 3][black_box(7)]);
}
