//! Casts between all widths.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! cast_from {
    ($($type:ty),*) => {$(
        for seed in [0x80, 0x7fff, -0x1234_5678_9abc_def0_1357_i128] {
            let x = black_box(seed as $type);
            let narrow = (x as u8 as u32) ^ (x as i8 as u32) << 1 ^ (x as u16 as u32) << 2 ^ (x as i16 as u32) << 3;
            let wide = (x as u64).rotate_left(7) ^ x as i32 as u64 ^ ((x as i128) >> 50) as u64;
            println!("{narrow:x} {wide:x}");
        }
    )*};
}

fn main() {
    cast_from!(i8, u8, i16, u16, i32, u32, i64, u128);
}
