//! The smallest guest.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

fn main() -> u8 {
    println!("{}", 6 * 7);
    0
}
