//! Draws through `DrawTarget` alone, partly past the edges.

#![no_std]
#![no_main]

use embedded_graphics_core::pixelcolor::BinaryColor::{self, Off, On};
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

petri_guest::entry!(main);

fn draw(target: &mut impl DrawTarget<Color = BinaryColor, Error = core::convert::Infallible>) {
    let corner = Point::zero() + target.bounding_box().size;
    let Ok(()) = target.fill_solid(&Rectangle::new(Point::new(-5, -3), Size::new(30, 20)), On);
    let Ok(()) = target.fill_solid(&Rectangle::new(Point::new(3, 4), Size::new(9, 2)), Off);
    let Ok(()) = target.fill_solid(&Rectangle::new(corner - Point::new(11, 7), Size::new(20, 20)), On);
    let Ok(()) = target.draw_iter((-20..450).map(|step| Pixel(Point::new(40 + step, step), On)));
    // These would land on the screen if they wrapped round.
    let Ok(()) = target.draw_iter([(65_636, 9), (100, 65_545), (-65_436, 9)].map(|at| Pixel(at.into(), On)));
}

#[cfg(target_arch = "m68k")]
fn main() {
    use petri_guest::st::{Screen, wait_for_event};

    let mut screen = Screen::open().unwrap();
    let Ok(()) = DrawTarget::clear(&mut screen, Off);
    draw(&mut screen);
    screen.present();
    wait_for_event();
}

#[cfg(target_arch = "avr")]
fn main() {
    use petri_guest::c64::{COLUMNS, Colour, Mode, ROWS, Screen, Window, next_key};

    let mut screen = Screen::open();
    let mut bitmap = screen.bitmap();
    bitmap.clear();
    bitmap.set_colours(0..COLUMNS, 0..ROWS, [Colour::White, Colour::Black, Colour::Black]);
    draw(&mut bitmap);
    screen.set_colours(Colour::Black, Colour::Black);
    screen.show(Mode::Hires(bitmap), Window::FULL);
    while next_key().is_none() {}
}
