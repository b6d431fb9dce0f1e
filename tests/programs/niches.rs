//! `Option` and `Result` in their many layouts.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::num::NonZeroU16;

use petri_guest::println;

petri_guest::entry!(main);

#[inline(never)]
fn halve(x: Option<NonZeroU16>, letter: Option<char>) -> Result<(u16, char), Option<bool>> {
    let x = x.ok_or(None)?.get();
    if x % 2 == 1 { Err(Some(x > 9)) } else { Ok((x / 2, letter.ok_or(Some(false))?)) }
}

fn main() {
    for (x, letter) in black_box([(0, Some('a')), (11, None), (512, None), (512, Some('€'))]) {
        println!("{:?}", halve(NonZeroU16::new(x), letter).map(|(half, letter)| (half, u32::from(letter))));
    }
}
