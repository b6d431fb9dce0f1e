//! Pages of text and lists to choose from, for games on the C64. The keyboard and the joystick both work them.

#![no_std]
#![forbid(unsafe_code)]

use core::ops::Range;

use petri_guest::c64::{self, COLUMNS, Colour, Key, Mode, Screen, Window, font};

/// The last line of a page with a list.
pub const LIST_KEYS: &str = "\x18\x19 and RETURN, the joystick, or a key";

/// Shows an empty page, with a title and a last line that says what to press.
pub fn open_page(screen: &mut Screen, title: &str, footer: &str) {
    let centred = |text: &str| (COLUMNS - text.len() as u8) / 2;
    screen.show(Mode::Blank, Window::FULL);
    screen.wait_for_frame();
    screen.set_colours(Colour::Black, Colour::Black);
    screen.clear_text(Colour::White);
    screen.print(centred(title), 1, title, Colour::White);
    for (row, colour) in [(0, Colour::Red), (2, Colour::Yellow), (23, Colour::LightBlue)] {
        screen.print(0, row, [font::RULE; COLUMNS as usize], colour);
    }
    screen.print(centred(footer), 24, footer, Colour::LightGrey);
    screen.show(Mode::Text, Window::FULL);
}

pub fn wait_for_key() -> Key {
    loop {
        if let Some(key) = c64::next_key_or_joystick() {
            return key;
        }
    }
}

/// Shows a text until a key is pressed. Some of its lines are about keys, and those after them are credits.
pub fn show_text(screen: &mut Screen, title: &str, text: &str, keys: Range<u8>) {
    open_page(screen, title, "Press a key or FIRE");
    for (index, line) in (0..).zip(text.as_bytes().split(|&byte| byte == b'\n')) {
        let colour = match index {
            _ if index < keys.start => Colour::White,
            _ if index < keys.end => Colour::Yellow,
            _ => Colour::Grey,
        };
        screen.print(1, 4 + index, line, colour);
    }
    wait_for_key();
}

/// Lists "Back" in a row and the items below it, each with its key. Gives the index of the item chosen.
pub fn choose(screen: &mut Screen, top: u8, items: &[(u8, &str)]) -> Option<usize> {
    screen.print(3, top, "STOP", Colour::Yellow);
    for (row, &(key, _)) in (top + 1..).zip(items) {
        let letter = [key.to_ascii_uppercase()];
        screen.print(3, row, if key == b' ' { &b"SPACE"[..] } else { &letter }, Colour::Yellow);
    }
    let draw = |screen: &mut Screen, line: u8, is_chosen: bool| {
        let label = line.checked_sub(1).map_or("Back", |index| items[usize::from(index)].1);
        screen.print(9, top + line, [if is_chosen { font::MARKER } else { b' ' }], Colour::White);
        screen.print(11, top + line, label, if is_chosen { Colour::White } else { Colour::Grey });
    };
    let (mut chosen, last) = (0, items.len() as u8);
    (1..=last).for_each(|line| draw(screen, line, false));
    loop {
        draw(screen, chosen, true);
        let key = wait_for_key();
        draw(screen, chosen, false);
        match key {
            Key::Up => chosen = chosen.checked_sub(1).unwrap_or(last),
            Key::Down => chosen = if chosen == last { 0 } else { chosen + 1 },
            Key::Return => return usize::from(chosen).checked_sub(1),
            Key::Escape => return None,
            Key::Char(letter) => {
                if let Some(index) = items.iter().position(|item| item.0 == letter.to_ascii_lowercase()) {
                    return Some(index);
                }
            }
            _ => {}
        }
    }
}
