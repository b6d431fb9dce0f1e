//! Shifts and rotations by constants.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! by {
    ($unsigned:ty, $signed:ty: $($count:literal)*) => {
        let x = black_box(0x9e37_79b9_7f4a_fcd5_u64 as $unsigned);
        $(show(black_box([x << $count, x >> $count, (x as $signed >> $count) as $unsigned, x.rotate_left($count)]).map(u64::from));)*
    };
}

#[inline(never)]
fn show([a, b, c, d]: [u64; 4]) {
    println!("{a:x} {b:x} {c:x} {d:x}");
}

fn main() {
    by!(u8, i8: 1 2 3 4 5 6 7);
    by!(u16, i16: 1 2 4 5 7 8 9 13 15);
    by!(u32, i32: 1 3 6 8 9 15 16 17 24 29 31);
    by!(u64, i64: 1 7 32 33 63);
}
