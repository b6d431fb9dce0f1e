//! Drawing. Everything is clipped to the screen.

use core::fmt::{self, Write};
use core::ops::Range;

use super::{Pattern, Point, Rect, Sprite, font};

pub(super) const LINE_WORDS: usize = 40;
pub(super) const LINES: usize = 400;
/// Changes are noted for bands of this many lines.
pub(super) const BAND_LINES: usize = 8;

pub(super) type Line = [u16; LINE_WORDS];

unsafe extern "C" {
    pub(super) fn st_copy_words(to: *mut u16, from: *const u16, count: u16);
    fn st_double_longs(to: *mut u16, from: *const u32, count: u16, table: *const u16);
}

/// Each byte with every bit twice. The routine that uses it reads a word past the last.
static DOUBLED: [u16; 257] = {
    let (mut table, mut byte) = ([0; 257], 1);
    while byte < 256 {
        table[byte] = table[byte / 2] << 2 | (3 * (byte as u16 & 1));
        byte += 1;
    }
    table
};

/// How text looks. It always covers what was there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Black on white.
    Plain,
    /// White on black.
    Inverse,
    /// Grey on white, for what cannot be chosen.
    Faint,
}

/// A picture as large as the screen.
#[derive(Clone)]
pub struct Canvas {
    pub(super) lines: [Line; LINES],
    /// For each band, the words of a line that have been drawn on since it was last shown.
    pub(super) changed: [Range<u8>; LINES / BAND_LINES],
}

impl Canvas {
    /// Pixels in a row.
    pub const WIDTH: i16 = 640;
    /// Rows.
    pub const HEIGHT: i16 = 400;
    /// All of it.
    pub const AREA: Rect = Rect::new(0, 0, Self::WIDTH, Self::HEIGHT);

    pub(super) const WHITE: Self = Self { lines: [[0; LINE_WORDS]; LINES], changed: [const { 0..0 }; _] };

    /// Whether a pixel is black.
    pub fn pixel(&self, at: Point) -> bool {
        Self::AREA.contains(at) && self.lines[at.y as usize][at.x as usize / 16] << (at.x & 15) & 0x8000 != 0
    }

    /// Makes a pixel black or white.
    pub fn set_pixel(&mut self, at: Point, black: bool) {
        self.fill(Rect::new(at.x, at.y, 1, 1), if black { Pattern::BLACK } else { Pattern::WHITE });
    }

    /// Covers an area with a pattern.
    pub fn fill(&mut self, area: Rect, pattern: Pattern) {
        self.change(area, |y, _, _| pattern.0[y % 4]);
    }

    /// Swaps black and white in an area.
    pub fn invert(&mut self, area: Rect) {
        self.change(area, |_, _, word| !word);
    }

    /// Copies an area from the same place of another canvas, such as a clone from before a dialog.
    pub fn restore(&mut self, area: Rect, from: &Self) {
        self.change(area, |y, column, _| from.lines[y][column]);
    }

    /// Draws a black frame just inside an area.
    pub fn outline(&mut self, area: Rect, thickness: i16) {
        self.fill(Rect { height: thickness, ..area }, Pattern::BLACK);
        self.fill(Rect { width: thickness, ..area }, Pattern::BLACK);
        self.fill(Rect { y: area.bottom() - thickness, height: thickness, ..area }, Pattern::BLACK);
        self.fill(Rect { x: area.right() - thickness, width: thickness, ..area }, Pattern::BLACK);
    }

    /// Draws a sprite with its top left corner at a place.
    pub fn draw_sprite(&mut self, at: Point, sprite: &Sprite) {
        let Some((lines, columns)) = self.touch(Rect::new(at.x, at.y, 16, 16)) else { return };
        let first = (lines.start as i16 - at.y) as usize;
        let rows = self.lines[lines].iter_mut().zip(sprite.mask[first..].iter().zip(&sprite.image[first..]));
        let shift = 16 - (at.x & 15);
        let place = |bits: u16| u32::from(bits) << shift;
        if columns.len() == 2 {
            for (line, (&mask, &image)) in rows {
                let [left, right] = &mut line[columns.start..][..2] else { unreachable!() };
                let pixels = (u32::from(*left) << 16 | u32::from(*right)) & !place(mask) | place(image);
                (*left, *right) = ((pixels >> 16) as u16, pixels as u16);
            }
        } else {
            let visible = |bits| (if at.x < 0 { place(bits) } else { place(bits) >> 16 }) as u16;
            for (line, (&mask, &image)) in rows {
                line[columns.start] = line[columns.start] & !visible(mask) | visible(image);
            }
        }
    }

    /// Draws a character with its top left corner at a place. It is quickest where `x` is a multiple of 8.
    pub fn draw_char(&mut self, at: Point, character: char, style: Style) {
        let glyph = font::glyph(character);
        let (mut shade, paper) = match style {
            Style::Plain => (0xFF, 0),
            Style::Inverse => (0xFF, 0xFF),
            Style::Faint => (0xAAu8, 0),
        };
        let fits = Rect::new(0, 0, Self::WIDTH - 7, Self::HEIGHT - 15).contains(at);
        if !fits || at.x % 8 != 0 || style == Style::Faint {
            let image = glyph.map(|bits| {
                shade = shade.rotate_left(1);
                u16::from(bits & shade ^ paper) << 8
            });
            return self.draw_sprite(at, &Sprite { mask: [0xFF00; 16], image });
        }
        let (x, y) = (at.x as usize, at.y as usize);
        self.note_change(y..y + 16, x / 16..x / 16 + 1);
        let top = self.lines[y..y + 16].as_mut_ptr().cast::<u8>();
        for (row, bits) in glyph.iter().enumerate() {
            // SAFETY: the character fits, and a line's bytes run from left to right on this CPU.
            unsafe { top.add(x / 8 + row * size_of::<Line>()).write(bits ^ paper) };
        }
    }

    /// Draws a line of text, such as a `&str` or `format_args!`. Returns the place after it.
    pub fn print(&mut self, at: Point, style: Style, text: impl fmt::Display) -> Point {
        let mut pen = Pen { canvas: self, at, style };
        // A pen cannot fail.
        let _ = write!(pen, "{text}");
        pen.at
    }

    /// Draws rows of 32 bits downwards from a place, with 2 by 2 pixels for each bit. `x` is rounded down to a multiple
    /// of 16. Nothing is drawn unless all of it fits.
    pub fn draw_doubled(&mut self, at: Point, rows: &[u32]) {
        let (column, y) = (at.x as usize / 16, at.y as usize);
        if column <= LINE_WORDS - 4 && y < LINES && (1..=(LINES - y) / 2).contains(&rows.len()) {
            self.note_change(y..y + 2 * rows.len(), column..column + 4);
            let to = self.lines[y..].as_flattened_mut()[column..].as_mut_ptr();
            // SAFETY: it fits.
            unsafe { st_double_longs(to, rows.as_ptr(), rows.len() as u16, DOUBLED.as_ptr()) };
        }
    }

    /// Gives each word of an area the value that `new` makes of its line, its column and itself.
    #[inline(always)]
    fn change(&mut self, area: Rect, new: impl Fn(usize, usize, u16) -> u16) {
        let Some(area) = area.overlap(Self::AREA) else { return };
        let Some((lines, columns)) = self.touch(area) else { return };
        let (left, right) = (0xFFFFu16 >> (area.x & 15), 0xFFFFu16 << (-area.right() & 15));
        for (y, line) in lines.clone().zip(&mut self.lines[lines]) {
            let blend = |column, word: &mut u16, mask: u16| *word ^= (*word ^ new(y, column, *word)) & mask;
            match &mut line[columns.clone()] {
                [] => {}
                [only] => blend(columns.start, only, left & right),
                [first, middle @ .., last] => {
                    blend(columns.start, first, left);
                    (columns.start + 1..).zip(middle).for_each(|(column, word)| *word = new(y, column, *word));
                    blend(columns.end - 1, last, right);
                }
            }
        }
    }

    /// Notes that an area changes. Returns the lines, and the words of a line, that it has on the screen.
    fn touch(&mut self, area: Rect) -> Option<(Range<usize>, Range<usize>)> {
        let area = area.overlap(Self::AREA)?;
        let lines = area.y as usize..area.bottom() as usize;
        let columns = area.x as usize / 16..(area.right() as usize).div_ceil(16);
        self.note_change(lines.clone(), columns.clone());
        Some((lines, columns))
    }

    fn note_change(&mut self, lines: Range<usize>, columns: Range<usize>) {
        let (start, end) = (columns.start as u8, columns.end as u8);
        for changed in &mut self.changed[lines.start / BAND_LINES..lines.end.div_ceil(BAND_LINES)] {
            *changed = if changed.end == 0 { start..end } else { changed.start.min(start)..changed.end.max(end) };
        }
    }
}

struct Pen<'a> {
    canvas: &'a mut Canvas,
    at: Point,
    style: Style,
}

impl Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.canvas.draw_char(self.at, character, self.style);
            self.at = self.at.offset(font::WIDTH as i16, 0);
        }
        Ok(())
    }
}
