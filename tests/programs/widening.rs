//! Products of narrow factors.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for (a, b) in black_box([(3_i32, 5_i32), (-32768, -32768), (-1, 0x7fff_ffff), (0x1234_8765, -0x0bad_cafe)]) {
        println!("{:x} {:x}", u16::from(a as u8) * u16::from(b as u8), i16::from(a as i8) * i16::from(b as i8));
        println!("{:x} {:x}", u32::from(a as u16) * u32::from(b as u16), i32::from(a as i16) * i32::from(b as i16));
        println!("{:x} {:x}", u64::from(a as u32) * u64::from(b as u32), (i64::from(a) * i64::from(b)) >> 16);
    }
}
