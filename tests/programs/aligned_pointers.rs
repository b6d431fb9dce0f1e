//! Aligned statics that point at each other, which on the ST all move at start-up.

#![no_std]
#![no_main]

use core::hint::black_box as hide;

use petri_guest::println;

petri_guest::entry!(main);

#[repr(align(1024))]
struct Page<T>(T);

static LEAF: Page<u16> = Page(515);
static BRANCH: Page<&Page<u16>> = Page(&LEAF);

fn main() {
    let branch = hide(&BRANCH);
    println!("{} {}", branch.0.0, core::ptr::from_ref(branch.0).addr() % 1024);
}
