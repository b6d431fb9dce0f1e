//! Rectangles of bits, combined with others by one of the sixteen logical operations.

use super::variables::*;
use super::{Rectangle, clip, words};
use crate::cpu::At;
use crate::variables::LOGICAL_SCREEN;

const SOURCE: u8 = 3;
const SOURCE_OR_TARGET: u8 = 7;
const THICKENED: i16 = 1;
/// For each writing mode, the operation for a plane by the bits of the ink and of the paper in it.
const MODE_OPERATIONS: [[u8; 4]; 4] = [[0, 12, 3, 15], [4, 4, 7, 7], [6, 6, 6, 6], [1, 1, 13, 13]];

/// A corner in a picture, and the distances in that picture in bytes.
#[derive(Clone, Copy)]
struct Form {
    x: i16,
    y: i16,
    address: u32,
    next_word: i16,
    next_line: i16,
    next_plane: i32,
}

impl Form {
    fn screen(x: i16, y: i16) -> Self {
        Self {
            x,
            y,
            address: LOGICAL_SCREEN.get(),
            next_word: 2 * PLANES.get(),
            next_line: LINE_BYTES.get(),
            next_plane: 2,
        }
    }

    /// From the VDI's memory form, in which no address means the screen.
    fn described(at: u32, x: i16, y: i16) -> (Self, i16) {
        let (address, [_, _, line_words, _, planes]) = (At::new(at).get(), words(At::new(at + 4)));
        match address {
            0 => (Self::screen(x, y), PLANES.get()),
            _ => (
                Self { x, y, address, next_word: 2 * planes, next_line: 2 * planes * line_words, next_plane: 2 },
                planes,
            ),
        }
    }

    fn line(self, line: i16, plane: i16) -> u32 {
        let offset = i32::from(self.y + line) * i32::from(self.next_line) + i32::from(plane) * self.next_plane;
        self.address.wrapping_add_signed(offset)
    }

    fn word(self, line: u32, column: i16) -> At<u16> {
        At::new(line.wrapping_add_signed(i32::from(column) * i32::from(self.next_word)))
    }
}

/// A pattern that the source is masked with.
#[derive(Clone, Copy)]
struct Halftone {
    address: u32,
    next_line: i16,
    next_plane: i16,
    mask: i16,
}

struct Blit {
    source: Form,
    target: Form,
    width: i16,
    height: i16,
    planes: i16,
    /// Its operations, and the ink and paper that choose among them.
    operations: [u8; 4],
    colours: [i16; 2],
    halftone: Option<Halftone>,
}

impl Blit {
    fn clipped(mut self, [left, top, right, bottom]: Rectangle) -> Self {
        let (across, down) = ((left - self.target.x).max(0), (top - self.target.y).max(0));
        for form in [&mut self.source, &mut self.target] {
            (form.x, form.y) = (form.x + across, form.y + down);
        }
        self.width = (self.width - across).min(right + 1 - self.target.x);
        self.height = (self.height - down).min(bottom + 1 - self.target.y);
        self
    }

    /// It starts at the end that lets a rectangle move within one picture.
    fn run(&self) {
        let Self { source, target, width, height, .. } = *self;
        let backwards = (source.line(0, 0), source.x) < (target.line(0, 0), target.x);
        let (first, last, shift) = (target.x >> 4, (target.x + width - 1) >> 4, source.x - target.x);
        let (first_mask, last_mask) = (0xFFFF >> (target.x & 15), 0xFFFF << (15 - ((target.x + width - 1) & 15)));
        for plane in (0..self.planes).filter(|_| width > 0) {
            let [ink, paper] = self.colours.map(|colour| (colour >> (plane & 15) & 1) as usize);
            let [both, only_source, only_target, neither] =
                [0, 1, 2, 3].map(|bit| u16::from(self.operations[2 * ink + paper] >> bit & 1).wrapping_neg());
            for line in (0..height).map(|line| if backwards { height - 1 - line } else { line }) {
                let (from, to) = (source.line(line, plane), target.line(line, plane));
                let pattern = self.halftone.map_or(0xFFFF, |it| {
                    let offset = (((target.y + line) * it.next_line) & it.mask) + plane * it.next_plane;
                    At::new(it.address.wrapping_add_signed(offset.into())).get()
                });
                for column in (first..=last).map(|column| if backwards { first + last - column } else { column }) {
                    let [high, low] =
                        [0, 1].map(|next| u32::from(source.word(from, column + (shift >> 4) + next).get()));
                    let bits = ((high << 16 | low) << (shift & 15) >> 16) as u16 & pattern;
                    let mask = if column == first { first_mask } else { 0xFFFF }
                        & if column == last { last_mask } else { 0xFFFF };
                    target.word(to, column).update(|old| {
                        let new =
                            bits & (old & both | !old & only_source) | !bits & (old & only_target | !old & neither);
                        old ^ (old ^ new) & mask
                    });
                }
            }
        }
    }
}

/// `$A007`, whose arguments are in a block of their own.
pub fn from_block(block: u32) {
    let form = |at: u32| {
        let ([x, y], [next_word, next_line, next_plane]) = (words(At::new(at)), words(At::new(at + 8)));
        Form { x, y, address: At::new(at + 4).get(), next_word, next_line, next_plane: next_plane.into() }
    };
    let ([width, height, planes, ink, paper], [next_line, next_plane, mask]) =
        (words(At::new(block)), words(At::new(block + 46)));
    let halftone =
        Some(Halftone { address: At::new(block + 42).get(), next_line, next_plane, mask }).filter(|it| it.address != 0);
    let (source, target, operations) =
        (form(block + 14), form(block + 28), At::<u32>::new(block + 10).get().to_be_bytes());
    Blit { source, target, width, height, planes, operations, colours: [ink, paper], halftone }.run();
}

/// `$A008`. Of the effects it has only thickening; it neither scales nor turns.
pub fn character() {
    let [x, y, left, top, width, height] = words(CHARACTER.at());
    let source = Form { x, y, address: TEXT_FORM.get(), next_word: 2, next_line: TEXT_FORM_BYTES.get(), next_plane: 0 };
    let mode = WRITING_MODE.get() as usize;
    // The other modes are the logical operations.
    let operations = MODE_OPERATIONS.get(mode).copied().unwrap_or([mode.wrapping_sub(MODE_OPERATIONS.len()) as u8; 4]);
    let draw = |left, operations| {
        let (target, planes, colours) = (Form::screen(left, top), PLANES.get(), [TEXT_INK.get(), TEXT_PAPER.get()]);
        Blit { source, target, width, height, planes, operations, colours, halftone: None }.clipped(clip()).run();
    };
    draw(left, operations);
    if TEXT_STYLE.get() & THICKENED != 0 {
        draw(left + 1, [4, 4, SOURCE_OR_TARGET, SOURCE_OR_TARGET]);
    }
    CHARACTER.at().nth(2).set(left + width);
}

/// `$A00E`: the VDI's two copies, of which the transparent one colours a single plane.
pub fn copy_raster() {
    let [left, top, right, bottom, x, y] = words(At::new(POINTS.get()));
    let form = |word: u32| At::<u32>::new(CONTROL.get() + 2 * word).get();
    let ((mut source, _), (target, planes)) = (Form::described(form(7), left, top), Form::described(form(9), x, y));
    let mut operations = [INTEGERS.word(0) as u8; 4];
    if COPIES_TRANSPARENTLY.get() != 0 {
        source.next_plane = 0;
        operations = MODE_OPERATIONS.get(usize::from(operations[0].wrapping_sub(1))).copied().unwrap_or([SOURCE; 4]);
    }
    let (width, height, colours) = (right - left + 1, bottom - top + 1, [INTEGERS.word(1), INTEGERS.word(2)]);
    let blit = Blit { source, target, width, height, planes, operations, colours, halftone: None };
    if target.address == LOGICAL_SCREEN.get() { blit.clipped(clip()) } else { blit }.run();
}
