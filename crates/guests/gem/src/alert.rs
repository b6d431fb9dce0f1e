//! Alert boxes: a sign, a few lines, and a choice.

use petri_guest::st::{Canvas, Pattern, Point, Rect, Screen, Style};

use crate::{Button, Dialog, LINE_HEIGHT, Look, print_lines, text_width};

const MARGIN: i16 = 16;
const ICON_SIZE: i16 = 32;

#[derive(Clone, Copy)]
pub enum Icon {
    /// A question mark in a diamond.
    Question,
    /// An exclamation mark in a triangle.
    Warning,
}

impl Icon {
    pub fn draw(self, canvas: &mut Canvas, at: Point) {
        for row in 0..ICON_SIZE {
            let half = match self {
                Self::Question => (row + 2).min(ICON_SIZE + 1 - row).min(ICON_SIZE / 2),
                Self::Warning => row / 2 + 1,
            };
            canvas.fill(Rect::new(at.x + ICON_SIZE / 2 - half, at.y + row, 2 * half, 1), Pattern::BLACK);
        }
        let (mark, top) = match self {
            Self::Question => ('?', 8),
            Self::Warning => ('!', 13),
        };
        canvas.draw_char(at.offset(12, top), mark, Style::Inverse);
    }
}

pub struct Alert<'a, const BUTTONS: usize> {
    pub icon: Icon,
    pub text: &'a str,
    /// Return and Esc both choose the first, so it should be the harmless one.
    pub buttons: [&'a str; BUTTONS],
}

impl<const BUTTONS: usize> Alert<'_, BUTTONS> {
    /// Shows the box in the middle of part of the screen, and gives the index of the button chosen.
    pub fn ask(&self, screen: &mut Screen, within: Rect) -> usize {
        let text_left = 2 * MARGIN + ICON_SIZE - 8;
        let text_right = text_left + self.text.lines().map(text_width).max().unwrap_or(0);
        let text_height = ICON_SIZE.max(LINE_HEIGHT * self.text.lines().count() as i16);
        let pitch = self.buttons.into_iter().map(text_width).fold(48, i16::max) + 2 * MARGIN - 8;
        let row_width = pitch * BUTTONS as i16 - MARGIN;
        let width = text_right.max(MARGIN + row_width) + MARGIN;
        let mut dialog = Dialog::open(screen, width, text_height + Button::HEIGHT + 3 * MARGIN, within);

        self.icon.draw(dialog.screen, dialog.area.at(MARGIN, MARGIN));
        print_lines(dialog.screen, dialog.area.at(text_left, MARGIN), self.text);
        let buttons: [Button; BUTTONS] = core::array::from_fn(|index| {
            let x = (width - row_width) / 2 + pitch * index as i16;
            let button = dialog.button(x, text_height + 2 * MARGIN, pitch - MARGIN, self.buttons[index]);
            button.draw(dialog.screen, if index == 0 { Look::Default } else { Look::Plain });
            button
        });
        dialog.choice(&buttons, 0, 0)
    }
}
