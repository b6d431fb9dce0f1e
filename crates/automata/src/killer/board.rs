//! Squares, and sets of them.

use core::ops::Range;

use super::Rule;
use crate::adder::{self, Block, Sum};

/// Squares along a side of the board.
pub const SIDE: i8 = 21;
/// With the ring of squares around the board, to which cells escape.
const ROWS: usize = SIDE as usize + 2;
const ON_BOARD: u32 = ((1 << SIDE) - 1) << 1;

pub(super) const KNIGHT_MOVES: [(i8, i8); 8] = [(-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1)];

/// A square, from (0, 0) at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub column: i8,
    pub row: i8,
}

impl Square {
    pub const fn new(column: i8, row: i8) -> Self {
        Self { column, row }
    }

    pub fn is_on_board(self) -> bool {
        (0..SIDE).contains(&self.column) && (0..SIDE).contains(&self.row)
    }

    /// The squares of the board that are a knight's move away.
    pub fn knight_moves(self) -> impl Iterator<Item = Self> {
        KNIGHT_MOVES.iter().map(move |(x, y)| Self::new(self.column + x, self.row + y)).filter(|to| to.is_on_board())
    }

    fn place(self) -> (usize, u32) {
        ((self.row + 1) as usize, 1 << (self.column + 1))
    }
}

/// A set of squares of the board and of the ring around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Squares(pub(super) [u32; ROWS]);

impl Squares {
    pub const NONE: Self = Self([0; ROWS]);

    pub fn contains(&self, square: Square) -> bool {
        let (row, bit) = square.place();
        self.0[row] & bit != 0
    }

    pub fn insert(&mut self, square: Square) {
        let (row, bit) = square.place();
        self.0[row] |= bit;
    }

    pub fn remove(&mut self, square: Square) {
        let (row, bit) = square.place();
        self.0[row] &= !bit;
    }

    /// The squares that are in just one of two sets.
    pub fn differences(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row ^= other);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row &= !other);
        self
    }

    /// The squares that are on the board.
    pub fn inside(mut self) -> Self {
        self.0.iter_mut().for_each(|row| *row &= ON_BOARD);
        (self.0[0], self.0[ROWS - 1]) = (0, 0);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&row| row == 0)
    }

    pub fn len(&self) -> u16 {
        self.0.iter().filter(|&&row| row != 0).map(|&row| u16::from(adder::population(row))).sum()
    }

    /// Visits the squares row by row.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Square)) {
        for (row, &(mut bits)) in (-1..).zip(&self.0) {
            let mut column = -1;
            while bits != 0 {
                if bits & 0xF == 0 {
                    (bits, column) = (bits >> 4, column + 4);
                    continue;
                }
                if bits & 1 != 0 {
                    visit(Square::new(column, row));
                }
                (bits, column) = (bits >> 1, column + 1);
            }
        }
    }

    /// Whether any square is off the board.
    pub fn escapes(&self) -> bool {
        self.0[0] | self.0[ROWS - 1] | self.0.iter().fold(0, |all, row| all | row) & !ON_BOARD != 0
    }

    /// The rows from the first with a square in it to the last.
    pub(super) fn occupied_rows(&self) -> Range<usize> {
        let first = self.0.iter().position(|&row| row != 0).unwrap_or(ROWS);
        first..self.0.iter().rposition(|&row| row != 0).map_or(ROWS, |last| last + 1)
    }

    /// The next generation of cells that are all on the board.
    pub(super) fn grown(&self, rule: Rule) -> Self {
        if rule == Rule::KILLER {
            // With the rule known, most of the counting folds away.
            self.grown_by(|block, cells| {
                block.apply(cells, Rule::KILLER.born_counts(), Rule::KILLER.surviving_counts())
            })
        } else {
            let (born, survives) = (rule.born_counts(), rule.surviving_counts());
            self.grown_by(|block, cells| block.apply(cells, born, survives))
        }
    }

    fn grown_by(&self, rule: impl Fn(Block<u32>, u32) -> u32) -> Self {
        let (mut next, rows) = (Self::NONE, self.occupied_rows());
        let (mut above, mut level) = (Sum::of(0, 0, 0), Sum::of(0, 0, 0));
        for row in rows.start.max(1) - 1..ROWS.min(rows.end + 1) {
            let below = Sum::across(0, self.0.get(row + 1).copied().unwrap_or(0), 0);
            next.0[row] = rule(Block::of(above, level, below), self.0[row]);
            (above, level) = (level, below);
        }
        next
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::NONE;
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}
