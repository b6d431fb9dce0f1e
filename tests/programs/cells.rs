//! Interior mutability.

#![no_std]
#![no_main]

use core::cell::{Cell, OnceCell, RefCell};
use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (count, list, once) = (Cell::new(250_u16), RefCell::new([1_u8, 2, 3]), OnceCell::new());
    for _ in 0..black_box(9) {
        black_box(&count).update(|count| count + 1);
        black_box(&list).borrow_mut().rotate_right(2);
        black_box(&once).get_or_init(|| count.get());
    }
    let held = list.borrow();
    println!("{} {held:?} {:?} {}", count.get(), once.get(), black_box(&list).try_borrow_mut().is_err());
}
