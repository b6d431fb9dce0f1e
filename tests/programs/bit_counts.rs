//! Counting and reordering bits.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! count {
    ($($type:ty),*) => {$(
        for x in black_box([0, 1, 0x58, <$type>::MAX, <$type>::MAX / 5 << 2, 1 << (<$type>::BITS / 2)]) {
            let counts = [x.count_ones(), x.leading_zeros(), x.trailing_zeros(), x.checked_ilog2().unwrap_or(999)];
            println!("{counts:?} {:x}", (x.swap_bytes() ^ x.reverse_bits() >> 1) as u32);
        }
    )*};
}

fn main() {
    count!(u8, u16, u32, u64, u128);
}
