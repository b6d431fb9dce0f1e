//! `Vec` and `String`.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{format, string::String, vec::Vec};
use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut numbers: Vec<u16> = (0..black_box(300)).map(|n| n * 7 % 100).collect();
    numbers.retain(|n| n % 9 == 0);
    numbers.insert(2, 1000);
    let mut text = String::new();
    numbers.drain(..6).for_each(|n| text += &format!("{n},"));
    println!("{text} {}", numbers.len());
}
