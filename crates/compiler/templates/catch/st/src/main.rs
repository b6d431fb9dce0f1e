//! Catch the square with the mouse. Esc quits.

#![no_std]
#![cfg_attr(not(test), no_main)]

use petri_guest::st::{Button, Canvas, Event, Key, Pattern, Point, Rect, Screen, Sprite, Style, wait_for_event};

petri_guest::entry!(main, machine = st);

/// Where the square is after so many catches.
fn square(score: u16) -> Rect {
    let place = |step: u16, room: u16| (score.wrapping_mul(step).wrapping_add(150) % room) as i16;
    Rect::new(place(211, 600), 32 + place(97, 320), 40, 40)
}

fn main() -> u8 {
    let mut screen = match Screen::open() {
        Ok(screen) => screen,
        Err(error) => {
            petri_guest::println!("{error}");
            return 1;
        }
    };
    screen.set_pointer(Some(&Sprite::ARROW));
    let mut score = 0;
    loop {
        screen.fill(Canvas::AREA, Pattern::WHITE);
        screen.print(Point::new(8, 8), Style::Plain, format_args!("Click the square. Score: {score}"));
        screen.fill(square(score), Pattern::GREY);
        screen.outline(square(score), 2);
        screen.present();
        match wait_for_event() {
            Event::Press(Button::Left, at) if square(score).contains(at) => score += 1,
            Event::Key(Key::Escape) => return 0,
            _ => {}
        }
    }
}
