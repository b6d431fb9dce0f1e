//! `core`'s own sort.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut seed = black_box(1_u16);
    let mut numbers: [(i16, u8); 60] = core::array::from_fn(|index| {
        seed = seed.wrapping_mul(25173).wrapping_add(13849);
        (seed as i16, index as u8)
    });
    numbers.sort_unstable();
    println!("{} {:?}", numbers.is_sorted(), numbers.map(|(_, index)| index));
}
