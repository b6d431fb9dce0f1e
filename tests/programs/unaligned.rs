//! Wide values at odd addresses.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[repr(C, packed)]
#[derive(Clone, Copy)]
struct Packed(u8, u32, u16, u64);

fn main() {
    let mut records = black_box([Packed(1, 0x0203_0405, 0x0607, 0x0809_0a0b_0c0d_0e0f); 3]);
    for record in black_box(&mut records) {
        (record.1, record.3) = (record.1 + u32::from(record.2), record.3 << 4);
        println!("{:x} {:x}", { record.1 }, { record.3 });
    }
    let bytes: [u8; 12] = black_box(*b"abcdefghijkl");
    for window in bytes.windows(4).step_by(3) {
        let window = window.try_into().unwrap();
        println!("{:x} {:x}", u32::from_le_bytes(window), u32::from_be_bytes(window));
    }
}
