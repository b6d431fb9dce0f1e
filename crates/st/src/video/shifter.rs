//! The shifter on a colour monitor: from a line's words and colour registers to its pixels.

use petri_machine::Palette;

/// The part of a line that is shown, in pixels of medium resolution. Two go by in a cycle.
pub const WIDTH: usize = 832;
/// A line without any border has 115 words, and one without a sync pulse 128.
pub const MOST_BYTES: usize = 256;
pub const BLACK: u16 = 0;

/// The 512 colours, numbered by their three levels with red at the top. A level is shown as 34 times itself.
pub static PALETTE: Palette = &{
    let mut colours = [0; 512];
    let mut index = 0;
    while index < 512 {
        colours[index as usize] = 34 * ((index >> 6) << 16 | (index >> 3 & 7) << 8 | index & 7);
        index += 1;
    }
    colours
};

/// The number in [`PALETTE`] of a colour register's value.
pub fn colour_number(register: u16) -> u16 {
    register >> 2 & 0o700 | register >> 1 & 0o070 | register & 0o007
}

/// A byte of a plane as eight bytes of one bit, top bit first. The product holds it shifted by every multiple of nine.
pub fn unpack(byte: u8) -> u64 {
    u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101
}

/// A write to a colour register, and the first pixel that shows it.
#[derive(Clone, Copy)]
pub struct ColourChange {
    pub x: usize,
    pub register: usize,
    pub colour: u16,
}

/// The colour register of each pixel of a line. Room at both ends takes what falls outside the picture.
pub struct Pixels([u8; MARGIN + WIDTH + 8 * MOST_BYTES]);

/// Further than any line starts to the left of the picture.
const MARGIN: usize = 64;

impl Pixels {
    /// Shifts out interleaved planes from pixel `x` up to `end`. Words that make no whole group are not shown.
    pub fn new(bytes: &[u8], x: isize, end: usize, is_medium: bool) -> Self {
        let mut pixels = Self([0; _]);
        let shown = &mut pixels.0[MARGIN.saturating_add_signed(x)..];
        let planes = |group: &[u8], half: usize| {
            group[half..].iter().step_by(2).rev().fold(0, |bits, &plane| bits << 1 | unpack(plane)).to_le_bytes()
        };
        if is_medium {
            for (group, sixteen) in bytes.as_chunks::<4>().0.iter().zip(shown.as_chunks_mut::<16>().0) {
                sixteen.copy_from_slice([0, 1].map(|half| planes(group, half)).as_flattened());
            }
        } else {
            for (group, sixteen) in bytes.as_chunks::<8>().0.iter().zip(shown.as_chunks_mut::<32>().0) {
                let halves = [0, 1].map(|half| planes(group, half).map(|pixel| [pixel; 2]));
                sixteen.copy_from_slice(halves.as_flattened().as_flattened());
            }
        }
        pixels.0[MARGIN + end..MARGIN + WIDTH].fill(0);
        pixels
    }

    /// Looks each pixel up in the colours as they are when the beam reaches it.
    pub fn paint(&self, line: &mut [u16], mut colours: [u16; 16], changes: &[ColourChange]) {
        let end = ColourChange { x: WIDTH, register: 0, colour: BLACK };
        let mut from = 0;
        for &ColourChange { x, register, colour } in changes.iter().chain([&end]) {
            let span = line[from..x].iter_mut().zip(&self.0[MARGIN + from..]);
            span.for_each(|(pixel, &register)| *pixel = colours[usize::from(register & 15)]);
            (from, colours[register]) = (x, colour);
        }
    }
}
