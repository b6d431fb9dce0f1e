//! Life: John Conway's game and its relatives, on a field inside a ring of cells that stay empty.

mod field;
mod settings;
mod step;

pub use field::{Field, Strip};
pub use settings::Settings;

/// Bit n of each set says what becomes of a square with n neighbours. Nothing is born of none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub born: u16,
    pub survives: u16,
}

impl Rule {
    /// B3/S23.
    pub const CONWAY: Self = Self::of(&[3], &[2, 3]);

    /// The rule with these numbers of neighbours.
    pub const fn of(born: &[u8], survives: &[u8]) -> Self {
        const fn set(counts: &[u8]) -> u16 {
            if let [count, rest @ ..] = counts { 1 << *count | set(rest) } else { 0 }
        }
        Self { born: set(born), survives: set(survives) }
    }

    /// The characters of the rule's usual name, such as `B3/S23`.
    pub fn spell(self, mut write: impl FnMut(u8)) {
        for (label, mut counts) in [(&b"B"[..], self.born), (b"/S", self.survives)] {
            label.iter().for_each(|&character| write(character));
            for digit in b'0'..=b'8' {
                if counts & 1 != 0 {
                    write(digit);
                }
                counts >>= 1;
            }
        }
    }
}

/// The size of a field, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn holds(self, other: Self) -> bool {
        other.width <= self.width && other.height <= self.height
    }

    /// The left and top margins that centre something that fits, rounded down.
    pub const fn margins(self, other: Self) -> (usize, usize) {
        ((self.width - other.width) / 2, (self.height - other.height) / 2)
    }
}

/// How the field is shown, which sets its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Text,
    Pixels,
}

/// The sizes of a machine's two views.
#[derive(Clone, Copy)]
pub struct Views {
    pub text: Size,
    pub pixels: Size,
}

impl Views {
    pub const ST: Self = Self { text: Size { width: 80, height: 24 }, pixels: Size { width: 320, height: 192 } };
    pub const C64: Self = Self { text: Size { width: 40, height: 24 }, pixels: Size { width: 160, height: 96 } };

    pub const fn size(self, view: View) -> Size {
        match view {
            View::Text => self.text,
            View::Pixels => self.pixels,
        }
    }
}
