//! Known answers of `fixed`.

#![no_std]
#![no_main]

use core::hint::black_box;

use fixed::types::{I16F16, U8F8};

petri_guest::entry!(main);

fn main() {
    let (a, b) = black_box((I16F16::lit("3.25"), I16F16::lit("-0.5")));
    assert!(a * b == I16F16::lit("-1.625") && a / b == I16F16::lit("-6.5"));
    assert!(black_box(I16F16::lit("2")).sqrt().to_bits() == 0x1_6a09);
    assert!(black_box(U8F8::lit("200.5")).saturating_mul(U8F8::lit("2")) == U8F8::MAX);
    assert!(I16F16::from_num(black_box(1.75_f32)).to_bits() == 0x1_c000);
    petri_guest::println!("ok");
}
