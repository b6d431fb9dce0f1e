//! Derived `Debug`, plain and pretty.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[derive(Debug)]
#[expect(dead_code, reason = "only `Debug` reads the fields")]
enum Shape {
    Dot,
    Line(i8, i8),
    Square { side: u16, filled: Option<bool> },
}

fn main() {
    let shapes = black_box([Shape::Dot, Shape::Line(-1, 2), Shape::Square { side: 900, filled: Some(true) }]);
    println!("{shapes:?}\n{:#?}", shapes[2]);
}
