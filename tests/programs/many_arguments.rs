//! More arguments and results than there are registers.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
#[expect(clippy::too_many_arguments)]
fn weigh(a: u8, b: &u16, c: u32, d: i64, e: u8, f: &u32, g: i16, h: u128, i: bool) -> u128 {
    let small = u32::from(a) + u32::from(*b) * 3 + (c ^ *f) + u32::from(e) + u32::from(i);
    h.wrapping_add(u128::from(small) << 70) ^ (d + i64::from(g)) as u128
}

#[inline(never)]
fn swap(a: u64, b: u64) -> (u64, u64) {
    (b, a)
}

fn main() {
    let (a, b, c, d, e, g, h, i) = black_box((1, 2, 300_000, -4, 5, -700, 1 << 100, true));
    let indirect = black_box(weigh as fn(u8, &u16, u32, i64, u8, &u32, i16, u128, bool) -> u128);
    println!("{:x} {:x}", weigh(a, &b, c, d, e, black_box(&6), g, h, i), indirect(e, &9, 8, 7, a, &c, g, 3, !i));
    println!("{:x?}", swap(black_box(1 << 40), black_box(2)));
}
