//! 64-bit arithmetic inside `core`.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (a, b) = black_box((Duration::from_millis(123_456_789), Duration::new(5, 999_999_999)));
    for duration in [a + b, a - b, a * 1000, b / 7] {
        println!("{} {}", duration.as_secs(), duration.subsec_nanos());
    }
}
