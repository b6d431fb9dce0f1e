//! Boxes that cover part of the screen until they are answered.

use petri_guest::sound;
use petri_guest::st::{self, Canvas, Event, Key, Pattern, Rect, Screen, Style};

use crate::{Button, CHAR_WIDTH, LINE_HEIGHT, Look, print_centred, text_width, track};

/// An open box. Dropping it puts back what it covered.
pub struct Dialog<'a> {
    pub screen: &'a mut Screen,
    pub area: Rect,
    covered: Canvas,
}

impl<'a> Dialog<'a> {
    /// Opens an empty box in the middle of part of the screen.
    pub fn open(screen: &'a mut Screen, width: i16, height: i16, within: Rect) -> Self {
        // On a multiple of 8, text is drawn sooner.
        let area = Rect::new(
            (within.x + (within.width - width) / 2) & !7,
            within.y + (within.height - height) / 2,
            width,
            height,
        );
        let dialog = Self { covered: Canvas::clone(screen), screen, area };
        dialog.screen.fill(area, Pattern::WHITE);
        dialog.screen.outline(area, 1);
        dialog.screen.outline(area.inset(3), 2);
        dialog
    }

    /// Draws a heading between stripes.
    pub fn title(&mut self, title: &str) {
        let bar = Rect::new(self.area.x + 12, self.area.y + 14, self.area.width - 24, LINE_HEIGHT);
        self.screen.fill(bar, Pattern::STRIPES);
        let margin = (bar.width - text_width(title)) / 2 - CHAR_WIDTH;
        self.screen.fill(Rect { x: bar.x + margin, width: bar.width - 2 * margin, ..bar }, Pattern::WHITE);
        print_centred(self.screen, bar, Style::Plain, title);
    }

    /// A button at a place in the box.
    pub fn button<'b>(&self, x: i16, y: i16, width: i16, label: &'b str) -> Button<'b> {
        Button::new(self.area.x + x, self.area.y + y, width, label)
    }

    /// Waits for OK, in the middle of a line. A button beside it switches the sound on and off.
    pub fn close_with_sound_switch(mut self, y: i16) {
        let buttons =
            [self.button(self.area.width / 2 - 40, y, 80, "OK"), self.button(self.area.width - 104, y, 80, "Sound")];
        buttons[0].draw(self.screen, Look::Default);
        loop {
            buttons[1].draw(self.screen, if sound::is_muted() { Look::Plain } else { Look::Selected });
            if self.choice(&buttons, 0, 0) == 0 {
                return;
            }
            sound::set_muted(!sound::is_muted());
        }
    }

    /// Waits until one of the buttons is clicked, and gives its index. Return and Esc stand for two of them.
    pub fn choice(&mut self, buttons: &[Button], on_return: usize, on_escape: usize) -> usize {
        loop {
            self.screen.present();
            match st::wait_for_event() {
                Event::Key(Key::Return) => return on_return,
                Event::Key(Key::Escape) => return on_escape,
                Event::Press(st::Button::Left, at) => {
                    let pressed = buttons.iter().position(|button| button.area.contains(at));
                    if let Some(index) = pressed.filter(|&index| track(self.screen, buttons[index].area)) {
                        return index;
                    }
                }
                _ => {}
            }
        }
    }
}

impl Drop for Dialog<'_> {
    fn drop(&mut self) {
        self.screen.restore(self.area, &self.covered);
    }
}
