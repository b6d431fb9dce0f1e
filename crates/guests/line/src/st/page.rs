//! The page beside the picture: text, buttons and a pointer.

use petri_guest::st::{self, Button, Event, Key, Point, Rect, Rgb, Roll, Surface};

use super::colours;

pub const WHOLE: Rect = Rect::new(0, 0, 320, 200);
const ARROW: [u16; 11] = [0x0000, 0x4000, 0x6000, 0x7000, 0x7800, 0x7C00, 0x7E00, 0x7800, 0x4C00, 0x0C00, 0x0000];
const OUTLINE: [u16; 11] = [0xC000, 0xE000, 0xF000, 0xF800, 0xFC00, 0xFE00, 0xFF00, 0xFF00, 0xFE00, 0xDE00, 0x1E00];

/// A button, by its first column of text and its line. Its key presses it too.
#[derive(Clone, Copy)]
pub struct Control {
    pub column: u8,
    pub y: i16,
    pub label: &'static str,
    pub key: Key,
}

impl Control {
    fn area(self) -> Rect {
        Rect::new(8 * i16::from(self.column) - 3, self.y - 3, 8 * self.label.len() as i16 + 6, 14)
    }
}

/// What the player has done on a page.
#[derive(Clone, Copy)]
pub enum Deed {
    /// On the keyboard, or with a button. Letters are in lower case.
    Key(Key),
    Click(Button, Point),
    /// The pointer has moved with the left button down.
    Drag(Point),
}

pub struct Page<'a> {
    roll: &'a mut Roll,
    pub ink: u8,
    /// Where the last click or drag was.
    touched: Point,
}

impl<'a> Page<'a> {
    /// It starts as a copy of the picture.
    pub fn open(roll: &'a mut Roll, palette: &[Rgb; 16]) -> Self {
        roll.copy_to_page();
        roll.show_page();
        let mut page = Self { roll, ink: 0, touched: st::mouse().at };
        page.set_palette(palette);
        page
    }

    pub fn set_palette(&mut self, palette: &[Rgb; 16]) {
        self.ink = colours::ink(palette);
        self.roll.set_palette(palette);
    }

    pub fn surface(&mut self) -> Surface<'_, 4> {
        self.roll.page()
    }

    pub fn print(&mut self, column: u8, y: i16, text: impl AsRef<[u8]>) {
        let ink = self.ink;
        self.surface().print(column, y, text.as_ref(), [0, ink]);
    }

    /// A line just inside an area.
    pub fn outline(&mut self, area: Rect, colour: u8) {
        let (across, down) = (Rect { height: 1, ..area }, Rect { width: 1, ..area });
        for edge in [across, Rect { y: area.bottom() - 1, ..across }, down, Rect { x: area.right() - 1, ..down }] {
            self.surface().fill(edge, colour);
        }
    }

    pub fn draw_controls(&mut self, controls: &[Control]) {
        for control in controls {
            self.outline(control.area(), self.ink);
            self.print(control.column, control.y, control.label);
        }
    }

    /// Waits for the player. Meanwhile `work` is called until it says that it is done.
    pub fn next_deed(&mut self, controls: &[Control], mut work: impl FnMut(&mut Surface<4>) -> bool) -> Deed {
        let (mut is_busy, ink, mut surface) = (true, self.ink, self.roll.page());
        loop {
            let mouse = st::mouse();
            match st::next_event() {
                Some(Event::Key(Key::Char(letter))) => return Deed::Key(Key::Char(letter.to_ascii_lowercase())),
                Some(Event::Key(key)) => return Deed::Key(key),
                Some(Event::Press(button, at)) => {
                    self.touched = at;
                    let control = controls.iter().find(|control| control.area().contains(at));
                    return control.map_or(Deed::Click(button, at), |control| Deed::Key(control.key));
                }
                None if mouse.left && mouse.at != self.touched => {
                    self.touched = mouse.at;
                    return Deed::Drag(mouse.at);
                }
                _ if is_busy => is_busy = work(&mut surface),
                _ => {
                    // It is drawn and taken away above the picture, where the beam is at the start of a frame.
                    let beneath = surface.save(mouse.at);
                    surface.stamp(mouse.at, &OUTLINE, 0);
                    surface.stamp(mouse.at, &ARROW, ink);
                    while {
                        st::wait_for_frame();
                        st::mouse() == mouse && !st::has_event()
                    } {}
                    surface.restore(&beneath);
                }
            }
        }
    }
}

pub fn digit(value: u8) -> u8 {
    b"0123456789ABCDEF"[usize::from(value & 15)]
}

/// The place of a cell in a grid that starts with `first`, if the point is in one of the first `count`.
pub fn cell_at(at: Point, first: Rect, across: i16, count: usize) -> Option<usize> {
    let (column, row) = ((at.x - first.x).div_euclid(first.width), (at.y - first.y).div_euclid(first.height));
    usize::try_from(row * across + column).ok().filter(|&place| (0..across).contains(&column) && place < count)
}

pub fn cell_area(place: usize, first: Rect, across: i16) -> Rect {
    Rect {
        x: first.x + place as i16 % across * first.width,
        y: first.y + place as i16 / across * first.height,
        ..first
    }
}
