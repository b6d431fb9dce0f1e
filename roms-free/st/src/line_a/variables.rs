//! Line-A's variables, by their documented offsets from the address that `$A000` gives.

use core::marker::PhantomData;

use crate::cpu::{At, Volatile};

const BELOW: usize = 910;
const ABOVE: usize = 122;

static BLOCK: [Volatile<u16>; (BELOW + ABOVE) / 2] = [const { Volatile::new(0) }; _];

pub fn base() -> u32 {
    BLOCK[BELOW / 2].address()
}

#[derive(Clone, Copy)]
pub struct Variable<T>(i16, PhantomData<T>);

impl<T: Copy> Variable<T> {
    pub fn at(self) -> At<T> {
        At::new(base().wrapping_add_signed(self.0.into()))
    }

    pub fn get(self) -> T {
        self.at().get()
    }

    pub fn set(self, value: T) {
        self.at().set(value);
    }
}

impl Variable<u32> {
    /// A word of the array that it points at.
    pub fn word(self, index: u32) -> i16 {
        At::new(self.get()).nth(index).get()
    }
}

const fn word(offset: i16) -> Variable<i16> {
    Variable(offset, PhantomData)
}

const fn long(offset: i16) -> Variable<u32> {
    Variable(offset, PhantomData)
}

pub const CURRENT_FONT: Variable<u32> = long(-906);
/// A sprite's definition: 37 words.
pub const POINTER_FORM: Variable<i16> = word(-856);
/// What opening a VDI workstation gives: first the last column and row, and as the fourteenth the count of colours.
pub const DEVICE_TABLE: Variable<i16> = word(-692);
pub const MOUSE_X: Variable<i16> = word(-602);
pub const MOUSE_Y: Variable<i16> = word(-600);
pub const MOUSE_HIDDEN: Variable<i16> = word(-598);
pub const MOUSE_BUTTONS: Variable<i16> = word(-596);
pub const DEFAULT_FONT: Variable<u32> = long(-460);
/// What lies under the pointer: 266 bytes.
pub const POINTER_BACKGROUND: Variable<i16> = word(-330);
/// The cell's height, the last column and row, and the bytes in a row of cells.
pub const CELLS: Variable<i16> = word(-46);
pub const FONT_FORM: Variable<u32> = long(-22);
/// The last and the first code, and the form's width.
pub const FONT_RANGE: Variable<i16> = word(-18);
pub const WIDTH: Variable<i16> = word(-12);
pub const FONT_OFFSETS: Variable<u32> = long(-10);
pub const HEIGHT: Variable<i16> = word(-4);
pub const CONSOLE_LINE_BYTES: Variable<i16> = word(-2);

pub const PLANES: Variable<i16> = word(0);
pub const LINE_BYTES: Variable<i16> = word(2);
pub const CONTROL: Variable<u32> = long(4);
pub const INTEGERS: Variable<u32> = long(8);
pub const POINTS: Variable<u32> = long(12);
/// A word for each plane.
pub const COLOUR_BITS: Variable<i16> = word(24);
pub const IS_LAST_LINE: Variable<i16> = word(32);
pub const LINE_MASK: Variable<i16> = word(34);
pub const WRITING_MODE: Variable<i16> = word(36);
pub const X1: Variable<i16> = word(38);
pub const Y1: Variable<i16> = word(40);
pub const X2: Variable<i16> = word(42);
pub const Y2: Variable<i16> = word(44);
pub const PATTERN: Variable<u32> = long(46);
pub const PATTERN_MASK: Variable<i16> = word(50);
pub const PATTERN_HAS_PLANES: Variable<i16> = word(52);
pub const CLIPS: Variable<i16> = word(54);
/// Left, top, right and bottom.
pub const CLIP: Variable<i16> = word(56);
/// Where a character is in its form, where it goes, and its size: three pairs.
pub const CHARACTER: Variable<i16> = word(72);
pub const TEXT_FORM: Variable<u32> = long(84);
pub const TEXT_FORM_BYTES: Variable<i16> = word(88);
pub const TEXT_STYLE: Variable<i16> = word(90);
pub const TEXT_INK: Variable<i16> = word(106);
pub const TEXT_PAPER: Variable<i16> = word(114);
pub const COPIES_TRANSPARENTLY: Variable<i16> = word(116);
