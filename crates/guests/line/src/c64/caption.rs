//! Two lines of text in the border below the picture, so that the window stays the automaton's. They are eight sprites.

use petri_guest::c64::{Colour, Screen, Shape, Sprite, font};

const SPRITES: u8 = 8;
const LENGTH: usize = 3 * SPRITES as usize;
/// Just below the lowest line that scrolling can uncover.
const TOP: i16 = 205;

pub type Line = [u8; LENGTH];

pub struct Caption(pub [Line; 2]);

impl Caption {
    pub const fn new(first: &Line, second: &Line) -> Self {
        Self([*first, *second])
    }

    pub fn write(&mut self, line: usize, column: usize, text: &[u8]) {
        self.0[line][column..][..text.len()].copy_from_slice(text);
    }

    pub fn show(&self, screen: &mut Screen, background: Colour) {
        use Colour::{Cyan, LightGreen, LightGrey, White, Yellow};
        let is_light = matches!(background, White | Cyan | Yellow | LightGreen | LightGrey);
        let colour = if is_light { Colour::Black } else { White };
        for number in 0..SPRITES {
            let mut shape = Shape::EMPTY;
            for (text, top) in self.0.iter().zip([1, 10]) {
                for (across, &code) in text[3 * usize::from(number)..][..3].iter().enumerate() {
                    shape.0[top..].iter_mut().zip(font::glyph(code)).for_each(|(row, bits)| row[across] = bits);
                }
            }
            screen.bitmap().set_shape(number, &shape);
            screen.second_bitmap().set_shape(number, &shape);
            screen.set_sprite(number, Some(Sprite { x: 64 + 24 * i16::from(number), y: TOP, colour, large: false }));
        }
    }
}
