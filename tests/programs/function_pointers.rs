//! Tables of functions.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

type Operation = fn(u16, u16) -> u16;

static OPERATIONS: [(&str, Operation); 4] =
    [("add", u16::wrapping_add), ("mul", u16::wrapping_mul), ("max", core::cmp::max), ("mix", |a, b| a << 4 ^ b)];

static mut CHOSEN: Option<fn(u16, u16) -> u16> = None;

fn main() {
    for &(name, operation) in black_box(&OPERATIONS) {
        let previous = unsafe { core::ptr::replace(black_box(&raw mut CHOSEN), Some(operation)) };
        println!("{name} {} {:?}", operation(1234, 567), previous.map(|previous| previous(2, 3)));
    }
}
