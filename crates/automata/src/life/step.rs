//! A generation of one strip. Going down it, the sums of the two rows before are still at hand, so each word is summed
//! once.

use core::ops::Range;

use super::Rule;
use crate::adder::{Block, Sum, Word};

/// Fills some rows of `next` from the middle one of three strips. They lie between the first and the last.
#[inline(always)]
pub fn step_strip<W: Word, const ROWS: usize>(old: &[[W; ROWS]; 3], next: &mut [W; ROWS], rows: Range<u8>, rule: Rule) {
    if rule != Rule::CONWAY {
        by_blocks(old, next, rows, |block, cells| block.apply(cells, rule.born, rule.survives));
    } else if W::CELLS > 8 {
        by_blocks(old, next, rows, conway);
    } else {
        conway_by_neighbours(old, next, rows);
    }
}

/// Only four words pass from one row to the next, so they stay in the 68000's registers.
#[inline(never)]
fn by_blocks<W: Word, const ROWS: usize>(
    old: &[[W; ROWS]; 3],
    next: &mut [W; ROWS],
    rows: Range<u8>,
    rule: impl Fn(Block<W>, W) -> W,
) {
    // The strips follow each other in memory, so a window from a word of the first reaches its row in all three.
    let sum = |row: &[W]| Sum::across(row[0], row[ROWS], row[2 * ROWS]);
    let old = &old.as_flattened()[usize::from(rows.start) - 1..];
    let (mut above, mut level) = (sum(old), sum(&old[1..]));
    for (next, row) in next[rows.start.into()..rows.end.into()].iter_mut().zip(old[1..].windows(2 * ROWS + 2)) {
        let below = sum(&row[1..]);
        *next = rule(Block::of(above, level, below), row[ROWS]);
        (above, level) = (level, below);
    }
}

/// A cell lives if its block holds three, or four with the cell itself.
#[inline(always)]
fn conway<W: Word>(Block { ones, carry, twos }: Block<W>, cells: W) -> W {
    let one_or_two_pairs = (twos.ones | carry) ^ twos.twos;
    let odd_pairs = twos.ones ^ carry;
    one_or_two_pairs & !(ones ^ odd_pairs) & (ones | cells)
}

/// A word of cells, with the sums along its row.
#[derive(Clone, Copy)]
struct Row<W> {
    cells: W,
    /// Each cell's two neighbours.
    sides: Sum<W>,
    /// Those and the cell.
    all: Sum<W>,
}

impl<W: Word> Row<W> {
    #[inline(always)]
    fn of(left: W, cells: W, right: W) -> Self {
        let [west, east] = Sum::sides(left, cells, right);
        let sides = Sum { twos: west & east, ones: west ^ east };
        Self { cells, sides, all: Sum { twos: sides.ones & cells | sides.twos, ones: sides.ones ^ cells } }
    }

    /// A cell lives if its neighbours make one pair, and it is alive or one more is left over.
    #[inline(always)]
    fn next(self, above: Sum<W>, below: Sum<W>) -> W {
        let outer = below.ones ^ above.ones;
        let alive = outer ^ self.sides.ones | self.cells;
        let carry = (self.sides.ones ^ below.ones) & outer ^ below.ones;
        let alive = ((carry | self.sides.twos) ^ (above.twos | below.twos)) & alive;
        (carry ^ self.sides.twos ^ above.twos ^ below.twos) & alive
    }
}

/// A place in a strip.
struct Walk<'a, W> {
    /// The three strips from their third rows on, and the next from its second, so that one index serves all.
    below: [&'a [W]; 3],
    next: &'a mut [W],
    index: u8,
    last: u8,
}

impl<W: Word> Walk<'_, W> {
    /// Fills a row. Returns the one below it, if that is to be filled too.
    #[inline(always)]
    fn step(&mut self, above: Row<W>, level: Row<W>) -> Option<Row<W>> {
        let ([left, centre, right], index) = (self.below, usize::from(self.index));
        let below = Row::of(left[index], centre[index], right[index]);
        self.next[index] = level.next(above.all, below.all);
        (self.index < self.last).then(|| self.index += 1).and(Some(below))
    }
}

/// This takes fewer operations and more variables, which suits the 6502.
#[inline(never)]
fn conway_by_neighbours<W: Word, const ROWS: usize>(
    [left, centre, right]: &[[W; ROWS]; 3],
    next: &mut [W; ROWS],
    rows: Range<u8>,
) {
    let (index, last) = (rows.start.wrapping_sub(1), rows.end.wrapping_sub(2).min(ROWS as u8 - 3));
    if index > last {
        return;
    }
    let row = |y: u8| Row::of(left[usize::from(y)], centre[usize::from(y)], right[usize::from(y)]);
    let (mut first, mut second) = (row(index), row(index + 1));
    let mut walk = Walk { below: [&left[2..], &centre[2..], &right[2..]], next: &mut next[1..], index, last };
    // With three rows to a round, none has to move from one variable to the next.
    while let Some(third) = walk.step(first, second)
        && let Some(fourth) = walk.step(second, third)
        && let Some(fifth) = walk.step(third, fourth)
    {
        (first, second) = (fourth, fifth);
    }
}
