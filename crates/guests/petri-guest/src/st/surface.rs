//! Drawing in planes: four in low resolution, and one in high.

use super::canvas::st_copy_words;
use super::monitor::SCREEN_BYTES;
use super::{Font, Point, Rect, font};

/// The font of 8 by 8 pixels is the C64's.
static SMALL_GLYPHS: [[u8; 8]; 104] = crate::art::glyphs(include_str!("../c64/font.txt"));
const FIRST_SMALL_GLYPH: u8 = 24;

/// Sixteen pixels: a word for each plane, with the leftmost pixel in the top bit.
pub type Group<const PLANES: usize> = [u16; PLANES];

/// Lines of pixels, as wide as the screen. Everything is clipped to them.
///
/// A colour is a place in the palette. In monochrome, 0 is black and 1 is white.
pub struct Surface<'a, const PLANES: usize>(pub(super) &'a mut [Group<PLANES>]);

/// A small part of a [`Surface`].
pub struct Patch<const PLANES: usize> {
    first: usize,
    rows: [[Group<PLANES>; 2]; 16],
}

impl<const PLANES: usize> Surface<'_, PLANES> {
    /// Pixels in a line.
    pub const WIDTH: i16 = if PLANES == 1 { 640 } else { 320 };
    /// The lines of a whole screen.
    pub const HEIGHT: i16 = (SCREEN_BYTES / 2 / PLANES / Self::GROUPS) as i16;
    /// The lines of a character. It is 8 pixels wide.
    pub const TEXT_HEIGHT: i16 = if PLANES == 1 { 16 } else { 8 };
    pub(super) const GROUPS: usize = Self::WIDTH as usize / 16;

    /// # Safety
    /// That many lines must be there, and be borrowed for as long as the surface lives.
    pub(super) unsafe fn at(start: *mut u16, lines: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { core::slice::from_raw_parts_mut(start.cast(), lines * Self::GROUPS) })
    }

    /// All of it.
    pub fn area(&self) -> Rect {
        Rect::new(0, 0, Self::WIDTH, (self.0.len() as u16 / Self::GROUPS as u16) as i16)
    }

    fn index(x: i16, y: i16) -> usize {
        usize::from(y as u16) * Self::GROUPS + usize::from(x as u16 / 16)
    }

    /// Fills a rectangle.
    pub fn fill(&mut self, area: Rect, colour: u8) {
        let Some(area) = area.overlap(self.area()) else { return };
        let solid = solid::<PLANES>(colour);
        for x in (area.x & !15..area.right()).step_by(16) {
            let mask = (0xFFFF_u32 >> (area.x - x).max(0) & !(0xFFFF >> (area.right() - x).min(16))) as u16;
            let column = self.0[Self::index(x, area.y)..].iter_mut().step_by(Self::GROUPS).take(area.height as usize);
            if mask == 0xFFFF {
                column.for_each(|group| *group = solid);
            } else {
                column.for_each(|group| blend(group, &solid, mask));
            }
        }
    }

    /// The colour of a pixel.
    pub fn pixel(&self, at: Point) -> Option<u8> {
        let group = self.0.get(Self::index(at.x, at.y)).filter(|_| self.area().contains(at))?;
        Some(group.iter().rfold(0, |colour, word| colour << 1 | (word >> (!at.x & 15)) as u8 & 1))
    }

    /// Colours the pixels for the set bits of rows that go down from a place, with the leftmost in the top bit.
    pub fn stamp(&mut self, at: Point, rows: &[u16], colour: u8) {
        let (solid, area) = (solid::<PLANES>(colour), self.area());
        for (y, &row) in (at.y..).zip(rows) {
            let bits = u32::from(row) << 16 >> (at.x & 15);
            for (x, mask) in [(at.x & !15, (bits >> 16) as u16), ((at.x & !15).wrapping_add(16), bits as u16)] {
                if mask != 0 && area.contains(Point::new(x, y)) {
                    blend(&mut self.0[Self::index(x, y)], &solid, mask);
                }
            }
        }
    }

    /// Writes ASCII text in `ink` on `paper`, from a column of characters and a line of pixels on.
    pub fn print(&mut self, column: u8, y: i16, text: &[u8], colours: [u8; 2]) {
        self.print_in(None, column, y, text, colours);
    }

    pub(super) fn print_in(&mut self, own: Option<&Font>, column: u8, y: i16, text: &[u8], [paper, ink]: [u8; 2]) {
        // Where LLVM sees that a mask is all or nothing, it tests a bit for each byte.
        let (paper, flips) = (solid::<PLANES>(paper), core::hint::black_box(solid::<PLANES>(paper ^ ink)));
        if y < 0 || y > self.area().height - Self::TEXT_HEIGHT {
            return;
        }
        for (x, &code) in (8 * i16::from(column)..Self::WIDTH).step_by(8).zip(text) {
            let small = || SMALL_GLYPHS.get(usize::from(code.wrapping_sub(FIRST_SMALL_GLYPH))).unwrap_or(&[0; 8]);
            let own = own.and_then(|font| font.0.get(usize::from(code.wrapping_sub(b' '))));
            let glyph: &[u8] = if PLANES == 1 { font::atari_glyph(code) } else { own.unwrap_or_else(small) };
            let mut to = (&raw mut self.0[Self::index(x, y)]).cast::<u8>().wrapping_add(usize::from(x & 8 != 0));
            for &row in glyph {
                for plane in 0..PLANES {
                    // SAFETY: the character's cell is on the surface.
                    unsafe { *to.add(2 * plane) = flips[plane] as u8 & row ^ paper[plane] as u8 };
                }
                to = to.wrapping_add(2 * PLANES * Self::GROUPS);
            }
        }
    }

    /// Keeps the 16 by 16 pixels from a place on, to put them back after a pointer has covered them.
    pub fn save(&self, at: Point) -> Patch<PLANES> {
        let first = Self::index(at.x.clamp(0, Self::WIDTH - 32), at.y.max(0));
        let group = |index: usize| self.0.get(index).copied().unwrap_or([0; PLANES]);
        Patch {
            first,
            rows: core::array::from_fn(|row| [0, 1].map(|across| group(first + row * Self::GROUPS + across))),
        }
    }

    /// Puts pixels back where they were saved from.
    pub fn restore(&mut self, patch: &Patch<PLANES>) {
        let lines = self.0.get_mut(patch.first..).unwrap_or_default().chunks_mut(Self::GROUPS);
        lines.zip(&patch.rows).for_each(|(line, row)| line.iter_mut().zip(row).for_each(|(to, from)| *to = *from));
    }

    /// Copies the lines of another surface, from the top, as far as both go.
    pub fn copy_from(&mut self, other: &Surface<PLANES>) {
        copy(self.0, other.0);
    }
}

impl Surface<'_, 4> {
    /// Sets a whole line, from a colour for each pixel.
    pub fn set_line(&mut self, y: i16, colours: &[u8; 320]) {
        if let Some(line) = self.0.get_mut(Self::index(0, y)..).and_then(<[_]>::first_chunk_mut) {
            to_planes(colours, line);
        }
    }
}

/// Turns a byte for each pixel into planes.
pub(super) fn to_planes(colours: &[u8; 320], line: &mut [Group<4>; 20]) {
    /// A colour's four bits, one in each byte.
    static SPREAD: [u32; 256] = {
        let (mut table, mut colour) = ([0; 256], 0);
        while colour < 256 {
            table[colour] = u32::from_be_bytes([
                colour as u8 & 1,
                colour as u8 >> 1 & 1,
                colour as u8 >> 2 & 1,
                colour as u8 >> 3 & 1,
            ]);
            colour += 1;
        }
        table
    };
    let eight = |pixels: &[u8]| pixels.iter().fold(0, |planes: u32, &colour| 2 * planes + SPREAD[usize::from(colour)]);
    for (group, pixels) in line.iter_mut().zip(colours.as_chunks::<16>().0) {
        let (left, right) = (eight(&pixels[..8]).to_be_bytes(), eight(&pixels[8..]).to_be_bytes());
        *group = core::array::from_fn(|plane| u16::from_be_bytes([left[plane], right[plane]]));
    }
}

/// Copies as much as both have room for.
pub(super) fn copy<const PLANES: usize>(to: &mut [Group<PLANES>], from: &[Group<PLANES>]) {
    // SAFETY: both are that long, and no surface has 65,536 words.
    unsafe { st_copy_words(to.as_mut_ptr().cast(), from.as_ptr().cast(), (PLANES * to.len().min(from.len())) as u16) }
}

pub(super) fn solid<const PLANES: usize>(colour: u8) -> Group<PLANES> {
    core::array::from_fn(|plane| if colour >> plane & 1 == 0 { 0 } else { 0xFFFF })
}

pub(super) fn blend<const PLANES: usize>(group: &mut Group<PLANES>, with: &Group<PLANES>, mask: u16) {
    group.iter_mut().zip(with).for_each(|(word, with)| *word ^= (*word ^ with) & mask);
}
