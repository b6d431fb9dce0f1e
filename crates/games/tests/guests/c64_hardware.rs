//! Uses the parts of `petri_guest::c64` that the games do not.

#![no_std]
#![no_main]

use petri_guest::c64::{self, Colour, Mode, Screen, Shape, Sprite, Window};
use petri_guest::{Shared, println};

petri_guest::entry!(main);

static TICKS: Shared<u8> = Shared::new(0);

fn main() {
    let mut screen = Screen::open();
    let bitmap = screen.bitmap();
    bitmap.clear();
    bitmap.set_colours(0..40, 0..25, [Colour::Red, Colour::Green, Colour::Blue]);
    for (x, y, value) in [(0, 0, 1), (159, 199, 2), (160, 0, 3), (0, 200, 3)] {
        bitmap.set_wide_pixel(x, y, value);
    }
    screen.show(Mode::Multicolour(bitmap), Window::FULL);
    for (number, x) in [(0, 280), (5, 282)] {
        screen.set_shape(number, &Shape::from_art(&["##", "##"]));
        screen.set_sprite(number, Some(Sprite { x, y: 10, colour: Colour::Yellow, large: true }));
    }

    screen.wait_for_frame();
    screen.on_frame(Some(|| _ = TICKS.update(|ticks| ticks + 1)));
    (0..5).for_each(|_| screen.wait_for_frame());
    println!("{} frames, collisions {}", TICKS.get(), screen.take_collisions());
    while !c64::joystick().fire() {}
    println!("left: {}", c64::joystick().left());
}
