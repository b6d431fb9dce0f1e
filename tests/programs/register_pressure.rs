//! More live values than the 68000 has registers.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut state: [u32; 16] = black_box(core::array::from_fn(|index| 0x6170_7865_u32.wrapping_mul(index as u32 + 1)));
    macro_rules! quarters {
        ($($a:literal $b:literal $c:literal,)*) => {$(
            state[$a] = state[$a].wrapping_add(state[$b]);
            state[$c] = (state[$c] ^ state[$a]).rotate_left($a + 5);
        )*};
    }
    for _ in 0..black_box(5_u8) {
        quarters!(0 4 12, 1 5 13, 2 6 14, 3 7 15, 8 12 4, 9 13 5, 10 14 6, 11 15 7, 4 9 0, 5 10 1, 6 11 2, 7 8 3,);
    }
    println!("{state:x?}");
}
