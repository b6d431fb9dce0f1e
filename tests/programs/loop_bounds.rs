//! Loops that run no rounds, a page, and more than 65,536.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

static mut BYTES: [u8; 1030] = [0; 1030];
fn main() {
    let bytes = unsafe { &mut *black_box(&raw mut BYTES) };
    for length in black_box([0, 1, 255, 256, 257, 512, 1030]) {
        bytes[..length].iter_mut().zip(0_u16..).for_each(|(byte, index)| *byte = byte.wrapping_add(index as u8 ^ 5));
        let words = bytes[..length]
            .chunks_exact(2)
            .fold(0_u16, |sum, pair| sum.rotate_left(1) ^ u16::from_le_bytes([pair[0], pair[1]]));
        println!(
            "{} {words}",
            bytes[..length].iter().rev().fold(0_u16, |sum, &byte| sum.rotate_left(1) ^ u16::from(byte))
        );
    }
    let mut x = 1_u8;
    (0..black_box(70_000_u32)).for_each(|_| x = x.rotate_left(1) ^ x >> 7 ^ 0x1d);
    println!("{x} {}", (black_box(250_u8)..=255).chain(black_box(3)..3).map(u16::from).fold(0, |sum, n| sum * 2 + n));
}
