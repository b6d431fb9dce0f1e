//! A recursive-descent calculator.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn sum(text: &mut &[u8]) -> i32 {
    let mut total = product(text);
    while let [sign @ (b'+' | b'-'), rest @ ..] = *text {
        *text = rest;
        total += if *sign == b'+' { product(text) } else { -product(text) };
    }
    total
}

#[inline(never)]
fn product(text: &mut &[u8]) -> i32 {
    let first = *text.split_off_first().unwrap();
    let value = if first == b'(' { (sum(text), text.split_off_first()).0 } else { i32::from(first - b'0') };
    if let [b'*', rest @ ..] = *text {
        *text = rest;
        return value * product(text);
    }
    value
}

fn main() {
    println!("{}", sum(&mut black_box(b"9*(8-(7*(6+5*(4-9)))*3)-2*((((1+1))))*9*9*9".as_slice())));
}
