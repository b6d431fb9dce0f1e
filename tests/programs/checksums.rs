//! Shifts whose lost bit decides a branch.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (mut reflected, mut forward, mut small, mut carries) = (!0_u32, 0xffff_u16, 0_u8, 0_u64);
    for &byte in black_box(b"123456789") {
        (reflected, forward, small) = (reflected ^ u32::from(byte), forward ^ u16::from(byte) << 8, small ^ byte);
        for _ in 0..black_box(8) {
            reflected = if reflected & 1 != 0 { reflected >> 1 ^ 0xedb8_8320 } else { reflected >> 1 };
            forward = if forward & 0x8000 != 0 { forward << 1 ^ 0x1021 } else { forward << 1 };
            small = if small & 0x80 != 0 { small << 1 ^ 7 } else { small << 1 };
            carries =
                (carries << 1 | u64::from(reflected >> 31)).wrapping_add(forward.overflowing_add(0x9000).1.into());
        }
    }
    println!("{:x} {forward:x} {small:x} {carries:x}", !reflected);
}
