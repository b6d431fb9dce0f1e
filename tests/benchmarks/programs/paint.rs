//! A paint program: patterned boxes and discs, a spray, a brush cut from the picture, undo and a magnifier.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::ops::RangeInclusive;

const WIDTH: u8 = 128;
const HEIGHT: u8 = 48;
const STRIDE: usize = WIDTH as usize / 8;
const PATTERNS: [[u8; 4]; 4] =
    [[0xff, 0xff, 0xff, 0xff], [0xaa, 0x55, 0xaa, 0x55], [0x88, 0x44, 0x22, 0x11], [0xff, 0x80, 0xff, 0x08]];

#[derive(Clone, Copy)]
enum Mode {
    Replace,
    Over,
    Invert,
    Erase,
}

impl Mode {
    fn apply(self, byte: &mut u8, ink: u8, mask: u8) {
        match self {
            Self::Replace => *byte = *byte & !mask | ink & mask,
            Self::Over => *byte |= ink & mask,
            Self::Invert => *byte ^= ink & mask,
            Self::Erase => *byte &= !(ink & mask),
        }
    }
}

#[derive(Clone, Copy)]
struct Point {
    x: u8,
    y: u8,
}

enum Command {
    Box { width: u8, height: u8 },
    Disc { radius: u8 },
    Spray,
    Cut,
    Stamp,
    Mirror,
    Undo,
}

#[derive(Clone)]
struct Picture([[u8; STRIDE]; HEIGHT as usize]);

impl Picture {
    fn is_set(&self, x: u8, y: u8) -> bool {
        self.0[usize::from(y)][usize::from(x / 8)] & 0x80 >> (x % 8) != 0
    }
}

struct Painter {
    picture: Picture,
    before: Picture,
    brush: Option<[u16; 12]>,
    pattern: &'static [u8; 4],
    mode: Mode,
}

impl Painter {
    fn span(&mut self, y: u8, columns: RangeInclusive<u8>) {
        let Some(row) = self.picture.0.get_mut(usize::from(y)) else { return };
        let (left, right) = (*columns.start(), *columns.end().min(&(WIDTH - 1)));
        let ink = self.pattern[usize::from(y % 4)];
        let (left_mask, right_mask) = (0xff >> (left % 8), 0xff << (7 - right % 8));
        match &mut row[usize::from(left / 8)..=usize::from(right / 8)] {
            [] => {}
            [only] => self.mode.apply(only, ink, left_mask & right_mask),
            [first, middle @ .., last] => {
                self.mode.apply(first, ink, left_mask);
                for byte in middle {
                    self.mode.apply(byte, ink, 0xff);
                }
                self.mode.apply(last, ink, right_mask);
            }
        }
    }

    fn disc(&mut self, centre: Point, radius: u8) {
        // What is left of the radius's square.
        let (mut half, mut slack) = (radius, i16::from(radius));
        for dy in 0..=radius {
            while slack < 0 {
                slack += 2 * i16::from(half) - 1;
                half -= 1;
            }
            let columns = centre.x.saturating_sub(half)..=centre.x + half;
            if dy > 0
                && let Some(y) = centre.y.checked_sub(dy)
            {
                self.span(y, columns.clone());
            }
            self.span(centre.y + dy, columns);
            slack -= 2 * i16::from(dy) + 1;
        }
    }

    fn spray(&mut self, centre: Point, random: &mut Random) {
        for _ in 0..40 {
            let x = (centre.x + random.next() / 16).wrapping_sub(8);
            let y = (centre.y + random.next() % 16).wrapping_sub(8);
            if x < WIDTH && y < HEIGHT {
                self.mode.apply(&mut self.picture.0[usize::from(y)][usize::from(x / 8)], 0xff, 0x80 >> (x % 8));
            }
        }
    }

    fn cut(&mut self, corner: Point) {
        let mut brush = [0; 12];
        let (column, shift) = (usize::from(corner.x / 8), corner.x % 8);
        for (bits, row) in brush.iter_mut().zip(&self.picture.0[usize::from(corner.y)..]) {
            let byte = |offset| row.get(column + offset).copied().unwrap_or(0);
            *bits = u16::from_be_bytes([byte(0), byte(1)]) << shift | u16::from(byte(2)) >> (8 - shift);
        }
        self.brush = Some(brush);
    }

    fn stamp(&mut self, corner: Point) {
        let Some(brush) = &self.brush else { return };
        let (column, shift) = (usize::from(corner.x / 8), corner.x % 8);
        let masks = [0xff >> shift, 0xff, !(0xff >> shift)];
        for (&bits, row) in brush.iter().zip(&mut self.picture.0[usize::from(corner.y)..]) {
            let [first, second] = (bits >> shift).to_be_bytes();
            let inks = [first, second, (bits << (8 - shift)) as u8];
            for ((byte, ink), mask) in row[column..].iter_mut().zip(inks).zip(masks) {
                self.mode.apply(byte, ink, mask);
            }
        }
    }

    fn mirror(&mut self) {
        for row in &mut self.picture.0 {
            row.reverse();
            for byte in row {
                *byte = byte.reverse_bits();
            }
        }
    }

    fn obey(&mut self, command: Command, at: Point, random: &mut Random) {
        match command {
            Command::Box { width, height } => {
                for y in at.y..at.y + height {
                    self.span(y, at.x..=at.x + width);
                }
            }
            Command::Disc { radius } => self.disc(at, radius),
            Command::Spray => self.spray(at, random),
            Command::Cut => self.cut(at),
            Command::Stamp => self.stamp(at),
            Command::Mirror => self.mirror(),
            Command::Undo => core::mem::swap(&mut self.picture, &mut self.before),
        }
    }

    /// Shows the pixels by the pointer as characters.
    fn magnify(&self, at: Point, digest: &mut Digest) {
        let (left, top) = (at.x.min(WIDTH - 8), at.y.min(HEIGHT - 6));
        for y in top..top + 6 {
            for x in left..left + 8 {
                digest.add(if self.picture.is_set(x, y) { b'#' } else { b'.' });
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let blank = Picture([[0; STRIDE]; HEIGHT as usize]);
    let mut painter =
        Painter { picture: blank.clone(), before: blank, brush: None, pattern: &PATTERNS[0], mode: Mode::Replace };
    for step in 0..64_u8 {
        if step % 8 == 0 {
            painter.before.clone_from(&painter.picture);
        }
        let at = Point { x: random.next() / 2, y: random.next() % HEIGHT };
        let (tool, size, style) = (random.next(), random.next(), random.next());
        painter.pattern = &PATTERNS[usize::from(style % 4)];
        painter.mode = [Mode::Replace, Mode::Over, Mode::Invert, Mode::Erase][usize::from(style / 64)];
        let command = match tool % 16 {
            0..4 => Command::Box { width: size / 4, height: 4 + size % 16 },
            4..7 => Command::Disc { radius: 3 + size / 16 },
            7..9 => Command::Spray,
            9..11 => Command::Cut,
            11..14 => Command::Stamp,
            14 => Command::Mirror,
            _ => Command::Undo,
        };
        painter.obey(command, at, &mut random);
        painter.magnify(at, &mut digest);
    }
    painter.picture.0.as_flattened().iter().for_each(|&byte| digest.add(byte));
    digest.value()
}
