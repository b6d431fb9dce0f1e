//! Counting the neighbours of a whole word of cells at once. A count is a word for each of its binary digits.

use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A row of cells, one to a bit, with the leftmost in the top bit.
pub trait Word:
    Copy
    + Eq
    + From<u8>
    + Into<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const CELLS: usize = 8 * size_of::<Self>();
    const EMPTY: Self;

    fn low_bits(bits: u32) -> Self;
}

impl Word for u8 {
    const EMPTY: Self = 0;

    fn low_bits(bits: u32) -> Self {
        bits as u8
    }
}

impl Word for u32 {
    const EMPTY: Self = 0;

    fn low_bits(bits: u32) -> Self {
        bits
    }
}

/// A count from 0 to 3 for each cell of a word.
#[derive(Clone, Copy)]
pub struct Sum<W> {
    pub ones: W,
    pub twos: W,
}

impl<W: Word> Sum<W> {
    #[inline(always)]
    pub fn of(a: W, b: W, c: W) -> Self {
        let odd = a ^ b;
        // Two or more: `a`, unless both others differ from it.
        Self { ones: odd ^ c, twos: a ^ (odd & (a ^ c)) }
    }

    /// Each cell with those to its left and right, given the words on either side.
    #[inline(always)]
    pub fn across(left: W, cells: W, right: W) -> Self {
        let [west, east] = Self::sides(left, cells, right);
        Self::of(west, east, cells)
    }

    /// The cell to the left of each, and the one to its right.
    #[inline(always)]
    pub fn sides(left: W, cells: W, right: W) -> [W; 2] {
        [cells >> 1 | left << (W::CELLS - 1), cells << 1 | right >> (W::CELLS - 1)]
    }
}

/// A count from 0 to 9 for each cell of a word: the block of three by three around it.
#[derive(Clone, Copy)]
pub struct Block<W> {
    pub ones: W,
    /// Carried from the ones. With `twos`, it makes the number of pairs.
    pub carry: W,
    pub twos: Sum<W>,
}

impl<W: Word> Block<W> {
    #[inline(always)]
    pub fn of(above: Sum<W>, level: Sum<W>, below: Sum<W>) -> Self {
        let ones = Sum::of(above.ones, level.ones, below.ones);
        Self { ones: ones.ones, carry: ones.twos, twos: Sum::of(above.twos, level.twos, below.twos) }
    }

    /// The next generation of `cells`. Bit n of `born` and of `survives` says what n neighbours do.
    #[inline(always)]
    pub fn apply(self, cells: W, mut born: u16, survives: u16) -> W {
        let Self { ones, carry, twos: Sum { ones: twos, twos: fours } } = self;
        let (odd, both) = (twos ^ carry, twos & carry);
        let none = !(twos | carry);
        let pair_counts = [none & !fours, odd & !fours, both & !fours | none & fours, odd & fours, both & fours];
        // A live cell is in its own block.
        let mut survives = survives << 1;
        let mut next = W::EMPTY;
        for pairs in pair_counts {
            let having = |counts: u16| match counts & 3 {
                0 => W::EMPTY,
                1 => pairs & !ones,
                2 => pairs & ones,
                _ => pairs,
            };
            next = next | having(born) & !cells | having(survives) & cells;
            (born, survives) = (born >> 2, survives >> 2);
        }
        next
    }
}

static LIVE_CELLS: [u8; 256] = {
    let mut counts = [0; 256];
    let mut byte = 0;
    while byte < counts.len() {
        counts[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    counts
};

/// Neither CPU can count bits, so a table does.
#[inline(always)]
pub fn population<W: Word>(cells: W) -> u8 {
    let bytes = cells.into().to_le_bytes();
    bytes[..size_of::<W>()].iter().map(|&byte| LIVE_CELLS[usize::from(byte)]).sum()
}
