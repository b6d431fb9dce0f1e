//! A large array with a variable stride.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let mut composite = [false; 3000];
    let mut primes = 0_u16;
    for n in 2..black_box(composite.len()) {
        if !composite[n] {
            primes += 1;
            (2 * n..composite.len()).step_by(n).for_each(|multiple| composite[multiple] = true);
        }
    }
    println!("{primes}");
}
