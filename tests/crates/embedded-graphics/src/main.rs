//! Known answers of `embedded-graphics`.

#![no_std]
#![no_main]

use core::hint::black_box;

use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line};

petri_guest::entry!(main);

fn main() {
    let mut rows = [0_u8; 5];
    let circle = Circle::new(Point::zero(), black_box(5)).points();
    let line = Line::new(Point::new(5, 0), black_box(Point::new(7, 2))).points();
    for Pixel(at, _) in circle.chain(line).map(|point| Pixel(point, BinaryColor::On)) {
        rows[at.y as usize] |= 0x80 >> at.x;
    }
    assert!(rows == [0b0111_0100, 0b1111_1010, 0b1111_1001, 0b1111_1000, 0b0111_0000]);
    petri_guest::println!("ok");
}
