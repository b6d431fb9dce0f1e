//! Numbers from text.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for text in black_box(["0", "-128", "255", "4000000000", "12a", ""]) {
        println!(
            "{:?} {:?} {:?}",
            text.parse::<i8>().ok(),
            text.parse::<u32>().ok(),
            i16::from_str_radix(text, 16).ok()
        );
    }
}
