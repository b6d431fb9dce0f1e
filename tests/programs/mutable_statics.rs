//! Statics start out with their values, or with zero.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

static mut ZEROED: [u16; 700] = [0; 700];
static mut COUNTER: (u8, u32) = (7, 0xffff);

fn main() {
    let (zeroed, counter) = unsafe { (&mut *black_box(&raw mut ZEROED), &mut *black_box(&raw mut COUNTER)) };
    println!("{} {counter:?}", zeroed.iter().all(|&word| word == 0));
    for (index, word) in zeroed.iter_mut().enumerate().step_by(7) {
        *word = index as u16;
        counter.1 += u32::from(*word);
    }
    println!("{} {counter:?}", zeroed[693]);
}
