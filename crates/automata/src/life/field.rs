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

struct Generation<W, const STRIPS: usize, const ROWS: usize> {
    words: [[W; ROWS]; STRIPS],
    /// A strip's words outside these rows are empty.
    occupied: [Rows; STRIPS],
}

impl<W: Word, const STRIPS: usize, const ROWS: usize> Generation<W, STRIPS, ROWS> {
    const EMPTY: Self = Self { words: [[W::EMPTY; ROWS]; STRIPS], occupied: [NO_ROWS; STRIPS] };

    fn clear(&mut self) {
        self.words.iter_mut().zip(&mut self.occupied).for_each(|(words, occupied)| clear(words, occupied));
    }
}

fn clear<W: Word>(words: &mut [W], occupied: &mut Rows) {
    words[indices(occupied)].fill(W::EMPTY);
    *occupied = NO_ROWS;
}

/// Some rows, less the empty ones at either end.
fn trimmed<W: Word>(words: &[W], mut rows: Rows) -> Rows {
    while !rows.is_empty() && words[usize::from(rows.start)] == W::EMPTY {
        rows.start += 1;
    }
    while !rows.is_empty() && words[usize::from(rows.end - 1)] == W::EMPTY {
        rows.end -= 1;
    }
    rows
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
    generations: [Generation<W, STRIPS, ROWS>; 2],
    flipped: bool,
    size: Size,
}

impl<W: Word, const STRIPS: usize, const ROWS: usize> Field<W, STRIPS, ROWS> {
    pub const fn new(size: Size) -> Self {
        const { assert!(ROWS <= u8::MAX as usize) };
        assert!(Size { width: (STRIPS - 2) * W::CELLS, height: ROWS - 2 }.holds(size));
        Self { generations: [Generation::EMPTY; 2], flipped: false, size }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn get(&self, x: usize, y: usize) -> bool {
        self.now().words[1 + x / W::CELLS][1 + y] & Self::bit(x) != W::EMPTY
    }

    /// A row, eight cells at a time.
    pub fn row_bytes(&self, y: usize) -> impl Iterator<Item = u8> {
        let words = self.now().words[1..=self.strip_count()].iter().map(move |words| words[1 + y].into());
        words.flat_map(|word: u32| (0..size_of::<W>()).rev().map(move |byte| (word >> (8 * byte)) as u8))
    }

    /// Places outside the field are ignored.
    pub fn set(&mut self, x: usize, y: usize, alive: bool) {
        if x < self.size.width && y < self.size.height {
            let (now, strip) = (self.both().0, 1 + x / W::CELLS);
            let word = &mut now.words[strip][1 + y];
            *word = if alive { *word | Self::bit(x) } else { *word & !Self::bit(x) };
            now.occupied[strip] = union(&now.occupied[strip], &(y as u8 + 1..y as u8 + 2));
        }
    }

    pub fn clear(&mut self) {
        self.flipped = !self.flipped;
        self.both().0.clear();
    }

    /// Changes the size, which the field must be able to hold. The cells keep their places around the centre.
    pub fn resize(&mut self, size: Size) {
        let (old, strips) = (self.size, self.strip_count());
        self.size = size;
        self.clear();
        for strip in 1..=strips {
            for row in indices(&self.before().occupied[strip]) {
                let (mut word, mut x) = (self.before().words[strip][row], (strip - 1) * W::CELLS + size.width / 2);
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
        self.both().1.clear();
    }

    /// Brings three squares in eight to life.
    pub fn scatter(&mut self, random: &mut Random) {
        let mut word = || W::low_bits(random.bits());
        self.clear();
        for strip in 1..=self.strip_count() {
            let (rows, inside) = (1..self.size.height as u8 + 1, self.inside(strip));
            let now = self.both().0;
            now.words[strip][indices(&rows)].fill_with(|| word() & (word() | word()) & inside);
            now.occupied[strip] = rows;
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
        let count = |(words, rows): (&[W; ROWS], &Rows)| -> u16 {
            words[indices(rows)].iter().map(|&word| u16::from(adder::population(word))).sum()
        };
        self.now().words.iter().zip(&self.now().occupied).take(1 + self.strip_count()).map(count).sum()
    }

    /// The parts of the strips that have life in them, now or before the last step, clearing or scattering.
    pub fn strips(&self) -> impl Iterator<Item = Strip<'_, W>> {
        let (before, now) = (self.before(), self.now());
        (1..self.strip_count() + 1).filter_map(|strip| {
            let rows = indices(&union(&before.occupied[strip], &now.occupied[strip]));
            (!rows.is_empty()).then(|| Strip {
                x: (strip - 1) * W::CELLS,
                y: rows.start - 1,
                before: &before.words[strip][rows.clone()],
                now: &now.words[strip][rows],
            })
        })
    }

    pub fn step(&mut self, rule: Rule) {
        self.flipped = !self.flipped;
        let (strips, last_row) = (self.strip_count(), self.size.height as u8);
        let last_inside = self.inside(strips);
        let (next, old) = self.both();
        let threes = old.words.array_windows().zip(old.occupied.array_windows());
        let targets = next.words[1..=strips].iter_mut().zip(&mut next.occupied[1..]);
        for ((old, [left, centre, right]), (words, occupied)) in threes.zip(targets) {
            let near = union(&union(left, centre), right);
            if near.is_empty() {
                clear(words, occupied);
                continue;
            }
            let rows = (near.start - 1).max(1)..near.end.min(last_row) + 1;
            if occupied.start < rows.start || occupied.end > rows.end {
                clear(words, occupied);
            }
            if rule == Rule::CONWAY {
                step_strip(old, words, &rows, conway);
            } else {
                step_strip(old, words, &rows, |block, cells| block.apply(cells, rule.born, rule.survives));
            }
            *occupied = trimmed(words, rows);
        }
        if last_inside != !W::EMPTY {
            next.words[strips].iter_mut().take(last_row as usize + 1).for_each(|word| *word = *word & last_inside);
        }
    }

    fn now(&self) -> &Generation<W, STRIPS, ROWS> {
        if self.flipped { &self.generations[1] } else { &self.generations[0] }
    }

    fn before(&self) -> &Generation<W, STRIPS, ROWS> {
        if self.flipped { &self.generations[0] } else { &self.generations[1] }
    }

    /// This generation, then the one before.
    fn both(&mut self) -> (&mut Generation<W, STRIPS, ROWS>, &mut Generation<W, STRIPS, ROWS>) {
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
    old: &[[W; ROWS]; 3],
    next: &mut [W; ROWS],
    rows: &Rows,
    rule: impl Fn(Block<W>, W) -> W,
) {
    // The strips follow each other in memory, so a window from a word of the first reaches its row in all three.
    let sum = |row: &[W]| Sum::across(row[0], row[ROWS], row[2 * ROWS]);
    let old = &old.as_flattened()[usize::from(rows.start) - 1..];
    let (mut above, mut level) = (sum(old), sum(&old[1..]));
    for (next, row) in next[indices(rows)].iter_mut().zip(old[1..].windows(2 * ROWS + 2)) {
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
