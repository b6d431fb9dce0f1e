//! The field, as upright strips one word wide.
//!
//! Going down a strip, the sums of the two rows before are still at hand, so each word is summed once. Each strip
//! knows the rows between which it has any life, so that a sparse field costs little.

use core::ops::Range;

use super::{Rule, Size};
use crate::adder::{self, Block, Sum, Word};
use crate::random::{ClassicRandom, Random};

/// Rows of a strip, as indices into its words. The first and last word belong to the ring.
type Rows = Range<u8>;

const NO_ROWS: Rows = 0..0;

fn union(a: &Rows, b: &Rows) -> Rows {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

fn indices(rows: &Rows) -> Range<usize> {
    rows.start.into()..rows.end.into()
}

struct Column<W, const ROWS: usize> {
    words: [W; ROWS],
    /// The words outside these rows are empty.
    occupied: Rows,
}

impl<W: Word, const ROWS: usize> Column<W, ROWS> {
    const EMPTY: Self = Self { words: [W::EMPTY; ROWS], occupied: NO_ROWS };

    fn clear(&mut self) {
        self.words[indices(&self.occupied)].fill(W::EMPTY);
        self.occupied = NO_ROWS;
    }

    /// Notes which of some rows are occupied, given that no others are.
    fn trim(&mut self, mut rows: Rows) {
        while !rows.is_empty() && self.words[usize::from(rows.start)] == W::EMPTY {
            rows.start += 1;
        }
        while !rows.is_empty() && self.words[usize::from(rows.end - 1)] == W::EMPTY {
            rows.end -= 1;
        }
        self.occupied = rows;
    }
}

/// The part of a strip that may have changed in the last step.
pub struct Strip<'a, W> {
    /// The column and row of its top left cell.
    pub x: usize,
    pub y: usize,
    /// A word for each row.
    pub before: &'a [W],
    pub now: &'a [W],
}

/// A field of up to `STRIPS - 2` words by `ROWS - 2` rows. The rest is the ring.
pub struct Field<W, const STRIPS: usize, const ROWS: usize> {
    /// This generation and the one before, in either order.
    generations: [[Column<W, ROWS>; STRIPS]; 2],
    flipped: bool,
    size: Size,
}

impl<W: Word, const STRIPS: usize, const ROWS: usize> Field<W, STRIPS, ROWS> {
    pub const fn new(size: Size) -> Self {
        const { assert!(ROWS <= u8::MAX as usize) };
        assert!(Size { width: (STRIPS - 2) * W::CELLS, height: ROWS - 2 }.holds(size));
        Self { generations: [const { [Column::EMPTY; STRIPS] }; 2], flipped: false, size }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn get(&self, x: usize, y: usize) -> bool {
        self.now()[1 + x / W::CELLS].words[1 + y] & Self::bit(x) != W::EMPTY
    }

    /// A row, eight cells at a time.
    pub fn row_bytes(&self, y: usize) -> impl Iterator<Item = u8> {
        let words = self.now()[1..=self.strip_count()].iter().map(move |column| column.words[1 + y].into());
        words.flat_map(|word: u32| (0..size_of::<W>()).rev().map(move |byte| (word >> (8 * byte)) as u8))
    }

    /// Places outside the field are ignored.
    pub fn set(&mut self, x: usize, y: usize, alive: bool) {
        if x < self.size.width && y < self.size.height {
            let column = &mut self.both().0[1 + x / W::CELLS];
            let word = &mut column.words[1 + y];
            *word = if alive { *word | Self::bit(x) } else { *word & !Self::bit(x) };
            column.occupied = union(&column.occupied, &(y as u8 + 1..y as u8 + 2));
        }
    }

    pub fn clear(&mut self) {
        self.flipped = !self.flipped;
        self.both().0.iter_mut().for_each(Column::clear);
    }

    /// Changes the size, which the field must be able to hold. The cells keep their places around the centre.
    pub fn resize(&mut self, size: Size) {
        let (old, strips) = (self.size, self.strip_count());
        self.size = size;
        self.clear();
        for strip in 1..=strips {
            for row in indices(&self.before()[strip].occupied) {
                let (mut word, mut x) = (self.before()[strip].words[row], (strip - 1) * W::CELLS + size.width / 2);
                let y = (row - 1 + size.height / 2).wrapping_sub(old.height / 2);
                while word != W::EMPTY {
                    if word & Self::bit(0) != W::EMPTY {
                        self.set(x.wrapping_sub(old.width / 2), y, true);
                    }
                    (word, x) = (word << 1, x + 1);
                }
            }
        }
        self.forget();
    }

    /// Takes the field to have been empty before, for drawing it on an empty screen.
    pub fn forget(&mut self) {
        self.both().1.iter_mut().for_each(Column::clear);
    }

    /// Brings three squares in eight to life.
    pub fn scatter(&mut self, random: &mut Random) {
        let mut word = || W::low_bits(random.bits());
        self.clear();
        for strip in 1..=self.strip_count() {
            let (rows, inside) = (1..self.size.height as u8 + 1, self.inside(strip));
            let column = &mut self.both().0[strip];
            column.words[indices(&rows)].fill_with(|| word() & (word() | word()) & inside);
            column.occupied = rows;
        }
    }

    /// Draws squares as the original does: x, then y.
    pub fn scatter_classic(&mut self, random: &mut ClassicRandom) {
        /// Enough to go through all the squares that the generator can reach.
        const DRAWS: u16 = 300;
        self.clear();
        for _ in 0..DRAWS {
            let x = random.below(self.size.width as u16);
            let y = random.below(self.size.height as u16);
            self.set(x.into(), y.into(), true);
        }
    }

    pub fn population(&self) -> u16 {
        let count = |column: &Column<W, ROWS>| -> u16 {
            column.words[indices(&column.occupied)].iter().map(|&word| u16::from(adder::population(word))).sum()
        };
        self.now()[1..=self.strip_count()].iter().map(count).sum()
    }

    /// The parts of the strips that have life in them, now or before the last step, clearing or scattering.
    pub fn strips(&self) -> impl Iterator<Item = Strip<'_, W>> {
        (1..self.strip_count() + 1).filter_map(|strip| {
            let (before, now) = (&self.before()[strip], &self.now()[strip]);
            let rows = indices(&union(&before.occupied, &now.occupied));
            (!rows.is_empty()).then(|| Strip {
                x: (strip - 1) * W::CELLS,
                y: rows.start - 1,
                before: &before.words[rows.clone()],
                now: &now.words[rows],
            })
        })
    }

    pub fn step(&mut self, rule: Rule) {
        self.flipped = !self.flipped;
        for strip in 1..self.strip_count() + 1 {
            let (last_row, inside) = (self.size.height as u8, self.inside(strip));
            let (next, old) = self.both();
            let (next, Some(old)) = (&mut next[strip], old[strip - 1..].first_chunk::<3>()) else { break };
            let near = old.iter().fold(NO_ROWS, |near, column| union(&near, &column.occupied));
            if near.is_empty() {
                next.clear();
                continue;
            }
            let rows = (near.start - 1).max(1)..near.end.min(last_row) + 1;
            if next.occupied.start < rows.start || next.occupied.end > rows.end {
                next.clear();
            }
            if rule == Rule::CONWAY {
                step_strip(old, next, &rows, conway);
            } else {
                step_strip(old, next, &rows, |block, cells| block.apply(cells, rule.born, rule.survives));
            }
            if inside != !W::EMPTY {
                next.words[indices(&rows)].iter_mut().for_each(|word| *word = *word & inside);
            }
            next.trim(rows);
        }
    }

    fn now(&self) -> &[Column<W, ROWS>; STRIPS] {
        if self.flipped { &self.generations[1] } else { &self.generations[0] }
    }

    fn before(&self) -> &[Column<W, ROWS>; STRIPS] {
        if self.flipped { &self.generations[0] } else { &self.generations[1] }
    }

    /// This generation, then the one before.
    fn both(&mut self) -> (&mut [Column<W, ROWS>; STRIPS], &mut [Column<W, ROWS>; STRIPS]) {
        let [first, second] = &mut self.generations;
        if self.flipped { (second, first) } else { (first, second) }
    }

    fn strip_count(&self) -> usize {
        self.size.width.div_ceil(W::CELLS)
    }

    /// The cells of a strip that are inside the field.
    fn inside(&self, strip: usize) -> W {
        !W::EMPTY << (strip * W::CELLS).saturating_sub(self.size.width)
    }

    fn bit(x: usize) -> W {
        W::from(1) << (W::CELLS - 1 - x % W::CELLS)
    }
}

/// Fills some rows of `next` from the middle one of three strips.
#[inline(never)]
fn step_strip<W: Word, const ROWS: usize>(
    [left, centre, right]: &[Column<W, ROWS>; 3],
    next: &mut Column<W, ROWS>,
    rows: &Rows,
    rule: impl Fn(Block<W>, W) -> W,
) {
    // Saying that the ring is left out spares a check of each index.
    let rows = usize::from(rows.start).clamp(1, ROWS - 1)..usize::from(rows.end).min(ROWS - 1);
    let sum = |row: usize| Sum::across(left.words[row], centre.words[row], right.words[row]);
    let (mut above, mut level) = (sum(rows.start - 1), sum(rows.start));
    for row in rows {
        let below = sum(row + 1);
        next.words[row] = rule(Block::of(above, level, below), centre.words[row]);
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
