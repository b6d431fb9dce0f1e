//! The generations on the screen, one below the other, scrolling for ever.
//!
//! The VIC-II scrolls by up to seven lines. In the eight frames that this takes, the other bitmap is made into a copy
//! that is eight lines higher, and then the two change places.

use petri_automata::line::Row;
use petri_guest::c64::{Bitmap, COLUMNS, Colour, Mode, ROWS, Screen, Window};

const LINES: u8 = 8 * ROWS;
/// The first line of the last row of cells, where new generations go while the picture scrolls.
const LAST_ROW: u8 = LINES - 8;
/// An eighth of the rows above the last two, which get their lines as they are painted.
const CELLS_COPIED_EACH_FRAME: u8 = (ROWS - 2) * (COLUMNS / 8);

pub struct Picture {
    front: Bitmap,
    back: Bitmap,
    /// The line of `front` that the next generation goes on.
    line: u8,
    scrolls: bool,
}

impl Picture {
    pub fn new(screen: &Screen) -> Self {
        Self { front: screen.bitmap(), back: screen.second_bitmap(), line: 0, scrolls: false }
    }

    /// Starts again at the top of an empty screen.
    pub fn clear(&mut self, screen: &Screen) {
        *self = Self::new(screen);
        self.front.clear();
    }

    pub fn set_colours(&self, screen: &mut Screen, [background, colours @ ..]: [Colour; 4]) {
        screen.set_colours(background, background);
        self.front.set_colours(0..COLUMNS, 0..ROWS, colours);
        self.back.set_colours(0..COLUMNS, 0..ROWS, colours);
    }

    pub fn scrolls(&self) -> bool {
        self.scrolls
    }

    /// Adds a generation. Call [`Picture::show`] and wait for a frame before the next.
    pub fn add(&mut self, row: &Row) {
        if self.line == LINES {
            self.turn_over();
            self.scrolls = true;
        }
        self.front.set_line(0, self.line, &row.0);
        if let Some(higher) = self.line.checked_sub(8) {
            self.back.set_line(0, higher, &row.0);
        }
        if self.scrolls {
            let first = u16::from(self.line - LAST_ROW) * u16::from(CELLS_COPIED_EACH_FRAME);
            self.back.copy_cells(first, self.front, first + u16::from(COLUMNS), CELLS_COPIED_EACH_FRAME);
        }
        self.line += 1;
        if self.scrolls && self.line == LINES {
            self.turn_over();
        }
    }

    /// With `open`, captions can show in the border.
    pub fn show(&self, screen: &mut Screen, open: bool) {
        let scroll = self.scrolls.then(|| self.line - LAST_ROW);
        if self.scrolls && open {
            // The border no longer hides what is left there from before.
            (self.line..LINES).for_each(|line| self.front.set_line(0, line, &Row::EMPTY.0));
        }
        screen.show(Mode::Multicolour(self.front), Window { scroll, open });
    }

    fn turn_over(&mut self) {
        (self.front, self.back, self.line) = (self.back, self.front, LAST_ROW);
    }
}
