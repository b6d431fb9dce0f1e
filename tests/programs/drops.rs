//! Destructors run in order, also on early exits.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

struct Loud(u8);
impl Drop for Loud {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

fn main() {
    let _first = Loud(1);
    'outer: for round in 0..black_box(3) {
        let mut held = Some(Loud(10 + round));
        for inner in [Loud(20), Loud(30)] {
            if black_box(round) == 1 {
                break 'outer;
            }
            drop(held.replace(inner));
        }
    }
}
