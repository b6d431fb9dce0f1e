//! Multiplication and division by constants.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! by {
    ($type:ty: $($factor:literal)*) => {
        for x in black_box([1, 99, <$type>::MAX, <$type>::MAX / 3, <$type>::MIN + 1]) {
            let mut sum = 0_u32;
            $(for part in [x.wrapping_mul($factor), x / $factor, x % $factor] {
                sum = sum.rotate_left(3) ^ part as u32;
            })*
            println!("{sum:x}");
        }
    };
}

fn main() {
    by!(u8: 3 7 10 16 255);
    by!(i8: 2 5 -3 64);
    by!(u16: 3 7 10 40 320 1000 65535);
    by!(i16: 4 10 -7 256);
    by!(u32: 5 10 899 65536 1103515245);
    by!(i32: 2 -8 100 100000);
}
