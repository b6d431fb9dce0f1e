//! The winner's name, spelt with the mouse or typed.

use gem::{Button, Look};
use petri_automata::killer::scores::NAME_LENGTH;
use petri_guest::st::{Canvas, Key, Pattern, Point, Rect, Screen, Style};

use crate::panel::{self, PAGE};

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ.-!?0123456789";
const FIELD: Point = PAGE.at(104, 26);
const DONE: Button = Button::new(PAGE.x + 138, PAGE.y + 172, 60, "OK");

/// Each button of the keyboard on the screen, with the key that it stands for.
fn buttons() -> impl Iterator<Item = (Button<'static>, Key)> {
    let letters = (0..).zip(LETTERS.bytes()).map(|(index, letter)| {
        let label = &LETTERS[index as usize..][..1];
        (Button::new(PAGE.x + index % 10 * 20, PAGE.y + 58 + index / 10 * 26, 19, label), Key::Char(letter))
    });
    letters.chain([
        (Button::new(PAGE.x, DONE.area.y, 79, "Space"), Key::Char(b' ')),
        (Button::new(PAGE.x + 84, DONE.area.y, 46, "←"), Key::Backspace),
        (DONE, Key::Return),
    ])
}

pub struct NameEntry {
    pub name: [u8; NAME_LENGTH],
    length: usize,
}

impl NameEntry {
    pub fn open(canvas: &mut Canvas) -> Self {
        canvas.fill(PAGE, Pattern::WHITE);
        panel::draw_headline(canvas, "You win: a high score!");
        canvas.print(PAGE.at(8, 26), Style::Plain, "Your name:");
        for (button, key) in buttons() {
            button.draw(canvas, if key == Key::Return { Look::Default } else { Look::Plain });
        }
        let entry = Self { name: [b' '; NAME_LENGTH], length: 0 };
        entry.draw_field(canvas);
        entry
    }

    /// Follows a press, and gives the key that it has chosen.
    pub fn key_at(screen: &mut Screen, point: Point) -> Option<Key> {
        let (button, key) = buttons().find(|(button, _)| button.area.contains(point))?;
        gem::track(screen, button.area).then_some(key)
    }

    pub fn edit(&mut self, canvas: &mut Canvas, key: Key) {
        match key {
            Key::Char(letter) if self.length < NAME_LENGTH => {
                self.name[self.length] = letter.to_ascii_uppercase();
                self.length += 1;
            }
            Key::Backspace if self.length > 0 => {
                self.length -= 1;
                self.name[self.length] = b' ';
            }
            _ => {}
        }
        self.draw_field(canvas);
    }

    fn draw_field(&self, canvas: &mut Canvas) {
        canvas.fill(Rect::new(FIELD.x, FIELD.y, 8 * NAME_LENGTH as i16 + 1, 16), Pattern::WHITE);
        for (index, &letter) in self.name.iter().enumerate() {
            let shown = if index < self.length { letter.into() } else { '_' };
            canvas.draw_char(FIELD.offset(8 * index as i16, 0), shown, Style::Plain);
        }
        canvas.fill(Rect::new(FIELD.x + 8 * self.length as i16, FIELD.y, 1, 16), Pattern::BLACK);
    }
}
