//! A chain of 140 calls without recursion, which is more than the 6502's stack holds.

#![no_std]
#![no_main]
#![recursion_limit = "512"]

use core::hint::black_box as hide;

use petri_guest::println;

petri_guest::entry!(main);

trait Depth {
    fn dive(x: u8) -> u8;
}
struct Floor;
struct Above<T>(T);
impl Depth for Floor {
    fn dive(x: u8) -> u8 {
        x
    }
}
impl<T: Depth> Depth for Above<T> {
    #[inline(never)]
    fn dive(x: u8) -> u8 {
        hide(T::dive(x)) + 1
    }
}
type Five<T> = Above<Above<Above<Above<Above<T>>>>>;
type Twenty<T> = Five<Five<Five<Five<T>>>>;

fn main() {
    println!("{}", <Twenty<Twenty<Twenty<Twenty<Twenty<Twenty<Twenty<Floor>>>>>>>>::dive(hide(0)));
}
