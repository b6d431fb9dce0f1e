//! Closures that borrow, move and return closures.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn adder(by: i32) -> impl Fn(i32) -> i32 {
    move |x| x + by
}

#[inline(never)]
fn twice(f: &mut dyn FnMut(i32) -> i32, x: i32) -> i32 {
    let once = f(x);
    f(once)
}

fn main() {
    let (mut calls, add) = (0_u8, adder(black_box(70_000)));
    let result = twice(
        black_box(&mut |x| {
            calls += 1;
            twice(black_box(&mut |y| add(y) * 2), x)
        }),
        1,
    );
    println!("{result} {calls}");
}
