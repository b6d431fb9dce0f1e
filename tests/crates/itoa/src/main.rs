//! Known answers of `itoa`.

#![no_std]
#![no_main]

use core::hint::black_box;

petri_guest::entry!(main);

fn main() {
    let mut buffer = itoa::Buffer::new();
    assert!(buffer.format(black_box(i8::MIN)) == "-128");
    assert!(buffer.format(black_box(65_535_u16)) == "65535");
    assert!(buffer.format(black_box(i64::MIN)) == "-9223372036854775808");
    assert!(buffer.format(black_box(u128::MAX)) == "340282366920938463463374607431768211455");
    petri_guest::println!("ok");
}
