//! The objects that a value may have been made from.

use crate::bit_set::BitSet;

/// A word from memory or from code that we cannot see: any address that has escaped.
pub const LOADED: u8 = 1;
/// Not certainly a pointer into one of its objects.
pub const NUMBER: u8 = 2;
/// Made from a number, so that it may be the address of one of the system's vectors.
pub const FORGED: u8 = 4;
/// Of what is read or written: any static too, since an interrupt handler may get its turn.
pub const EVERY_STATIC: u8 = 8;
/// Forged, and not as an index into one of the screens, bitmaps or chips that lie between the vectors.
pub const NEAR_VECTOR: u8 = 16;
/// A number that may be the address of something else.
pub const ASTRAY: u8 = 32;
pub const NULL: u8 = 64;
/// It belongs to one of its objects, but may lie outside that for a while.
pub const WANDERING: u8 = 128;

/// Whether the C64's KERNAL or its CPU jumps through this address.
pub fn is_vector(address: i64) -> bool {
    matches!(address, 0x0300..0x0334 | 0xfffa..0x1_0000)
}

#[derive(Clone, Default, PartialEq)]
pub struct Origins {
    pub objects: BitSet,
    pub marks: u8,
}

impl Origins {
    pub fn marked(marks: u8) -> Self {
        Self { marks, ..Self::default() }
    }

    pub fn has(&self, marks: u8) -> bool {
        self.marks & marks != 0
    }

    /// Returns whether there was anything new.
    pub fn add(&mut self, other: &Self) -> bool {
        let is_new = other.marks & !self.marks != 0 || !self.objects.includes(&other.objects);
        self.marks |= other.marks;
        self.objects.union(&other.objects);
        is_new
    }
}
