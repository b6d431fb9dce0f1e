//! Two-dimensional indexing.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let a: [[i32; 7]; 5] =
        black_box(core::array::from_fn(|i| core::array::from_fn(|j| (i as i32 - 2) * 1000 + j as i32)));
    let b: [[i32; 3]; 7] = black_box(core::array::from_fn(|i| core::array::from_fn(|j| i as i32 * j as i32 - 4)));
    for row in a {
        println!("{:?}", [0, 1, 2].map(|j| (0..7).map(|k| row[k] * b[k][j]).sum::<i32>()));
    }
}
