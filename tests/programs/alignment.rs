//! Statics and locals get the alignment that they ask for.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[repr(align(256))]
struct Page([u8; 3]);

#[repr(align(16))]
struct Paragraph(u32);

static PAGE: Page = Page([1, 2, 3]);
static POINTER: &Page = &PAGE;

static mut EMPTY: Paragraph = Paragraph(0);

fn misalignment<T>(value: *const T) -> u8 {
    (black_box(value).addr() % align_of::<T>()) as u8
}

fn nested(depth: u8) -> u8 {
    let local = Paragraph(depth.into());
    misalignment(&local) + if depth > 0 { black_box(nested(depth - 1)) } else { 0 } + black_box(&local).0 as u8
}

fn main() {
    let local = Page([4, 5, 6]);
    println!("{} {} {}", misalignment(*black_box(&POINTER)), misalignment(&raw const EMPTY), misalignment(&local));
    println!(
        "{:?} {:?} {} {}",
        black_box(&PAGE).0,
        black_box(&local).0,
        unsafe { (*black_box(&raw const EMPTY)).0 },
        nested(black_box(4))
    );
}
