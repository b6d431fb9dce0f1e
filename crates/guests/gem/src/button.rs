//! Buttons.

use petri_guest::st::{self, Canvas, Event, Pattern, Rect, Screen, Style};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Plain,
    /// With a heavy border: the one that Return presses.
    Default,
    /// Switched on.
    Selected,
    Disabled,
}

#[derive(Clone, Copy)]
pub struct Button<'a> {
    pub area: Rect,
    pub label: &'a str,
}

impl<'a> Button<'a> {
    pub const HEIGHT: i16 = 22;

    pub const fn new(x: i16, y: i16, width: i16, label: &'a str) -> Self {
        Self { area: Rect::new(x, y, width, Self::HEIGHT), label }
    }

    pub fn draw(&self, canvas: &mut Canvas, look: Look) {
        canvas.fill(if look == Look::Default { self.area.inset(-2) } else { self.area }, Pattern::BLACK);
        let style = match look {
            Look::Plain | Look::Default => Style::Plain,
            Look::Selected => Style::Inverse,
            Look::Disabled => Style::Faint,
        };
        if look != Look::Selected {
            canvas.fill(self.area.inset(1), Pattern::WHITE);
        }
        crate::print_centred(canvas, self.area, style, self.label);
    }
}

/// Follows a press on an area, which is inverted while the pointer is in it. Tells whether it ended there.
pub fn track(screen: &mut Screen, area: Rect) -> bool {
    let mut is_inverted = false;
    loop {
        let event = st::next_event();
        let release = if let Some(Event::Release(st::Button::Left, at)) = event { Some(at) } else { None };
        if is_inverted != (release.is_none() && area.contains(st::mouse().at)) {
            is_inverted = !is_inverted;
            screen.invert(area.inset(1));
            screen.present();
        }
        match release {
            Some(at) => return area.contains(at),
            None if event.is_none() => st::sleep(),
            None => {}
        }
    }
}
