//! Catch the star with the joystick (the arrow keys). RUN/STOP (Esc) quits.

#![no_std]
#![cfg_attr(not(test), no_main)]

use petri_guest::c64::{COLUMNS, Colour, Key, ROWS, Screen, next_key_or_joystick};

petri_guest::entry!(main, machine = c64);

/// Where the star is after so many catches.
fn star(score: u8) -> (u8, u8) {
    (score.wrapping_mul(17).wrapping_add(21) % COLUMNS, 1 + score.wrapping_mul(7).wrapping_add(11) % (ROWS - 1))
}

fn main() {
    let mut screen = Screen::open();
    screen.set_colours(Colour::Blue, Colour::Black);
    screen.print(0, 0, "Catch the star. Score:", Colour::White);
    let (mut x, mut y, mut score) = (20, 12, 0_u8);
    loop {
        screen.print(23, 0, [100, 10, 1].map(|place| b'0' + score / place % 10), Colour::White);
        screen.print(star(score).0, star(score).1, "*", Colour::Yellow);
        screen.print(x, y, "@", Colour::Cyan);
        screen.wait_for_frame();
        let Some(key) = next_key_or_joystick() else { continue };
        screen.print(x, y, " ", Colour::Cyan);
        match key {
            Key::Left if x > 0 => x -= 1,
            Key::Right if x < COLUMNS - 1 => x += 1,
            Key::Up if y > 1 => y -= 1,
            Key::Down if y < ROWS - 1 => y += 1,
            Key::Escape => return,
            _ => {}
        }
        if (x, y) == star(score) {
            score = score.wrapping_add(1);
        }
    }
}
