//! Dense, sparse and wide matches.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn dense(code: u8, x: u16) -> u16 {
    match code {
        10 => x + 1,
        11 => x * 3,
        12 | 20 => x >> 2,
        13 => !x,
        14 => x ^ 0x5a5a,
        15 => x.swap_bytes(),
        16 => x / 7,
        17 => x - 9,
        18 => x.rotate_left(3),
        21 => x & 0xf0,
        _ => 0,
    }
}

#[inline(never)]
fn sparse(code: i64) -> &'static str {
    match code {
        i64::MIN => "least",
        -1000 => "cold",
        -1 => "minus",
        0 => "zero",
        7..=9 => "few",
        0x1_0000_0000 => "huge",
        _ => "other",
    }
}

/// The table's index comes straight from memory behind a pointer.
#[inline(never)]
fn on_tag(tag: &Tag, x: u8) -> u8 {
    match tag {
        Tag::A => x ^ 0x55,
        Tag::B => x / 3,
        Tag::C => x.rotate_left(3),
        Tag::D => x.wrapping_mul(7),
        Tag::E => x % 11,
        Tag::F => !x,
        Tag::G => x.reverse_bits(),
        Tag::H => x.count_ones() as u8,
        Tag::I => x.wrapping_add(99),
        Tag::J => x >> 2,
    }
}

#[rustfmt::skip]
enum Tag { A, B, C, D, E, F, G, H, I, J }

fn main() {
    use Tag::*;
    black_box(&[A, B, C, D, E, F, G, H, I, J])
        .iter()
        .for_each(|tag| println!("{}", on_tag(black_box(tag), black_box(201))));
    (8..24).for_each(|code| println!("{}", dense(black_box(code), black_box(1234))));
    black_box([i64::MIN, -1000, -1, 0, 1, 8, 1 << 32, 1 << 33]).iter().for_each(|&code| println!("{}", sparse(code)));
}
