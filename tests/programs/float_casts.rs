//! Casts between floats and integers saturate.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    for x in black_box([0.9_f32, -1.5, 300.7, -4e9, 1e30, f32::NAN]) {
        println!("{} {} {} {} {:x}", x as u8, x as i16, x as i32, x as u64, f64::from(x).to_bits() >> 32 & 0x7fff_ffff);
    }
    for n in black_box([0_i64, -1, 16_777_217, i64::MAX]) {
        println!(
            "{:x} {:x} {:x}",
            (n as f32).to_bits(),
            (n as u16 as f32).to_bits(),
            (n as u64 as f64 as f32).to_bits()
        );
    }
}
