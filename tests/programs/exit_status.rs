//! What `main` returns is the exit status.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() -> u8 {
    println!("leaving");
    black_box(17)
}
