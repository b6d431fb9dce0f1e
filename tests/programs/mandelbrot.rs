//! Fixed-point arithmetic in nested loops.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for row in -4..=4_i16 {
        for column in -16..6_i16 {
            let (cx, cy, mut x, mut y) = (column * black_box(32), row * 64, 0_i16, 0_i16);
            let product = |a: i16, b: i16| ((i32::from(a) * i32::from(b)) >> 8) as i16;
            let rounds = (0..9_u8).take_while(|_| {
                (x, y) = (product(x, x) - product(y, y) + cx, 2 * product(x, y) + cy);
                x.abs() < 512 && y.abs() < 512
            });
            petri_guest::print!("{}", rounds.count());
        }
        println!();
    }
}
