//! Formatting `f32`.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for x in black_box([0.1_f32, -2.5, 1e10, f32::NAN, f32::INFINITY]) {
        println!("{x}");
    }
}
