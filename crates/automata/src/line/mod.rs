//! Line: a row of cells with four states, after "Renkli Yaşam" by Tuna Ertemalp.
//!
//! Four cells share a byte, leftmost in the top bits, exactly as a multicolour bitmap holds them.

mod settings;
pub mod wide;

pub use settings::Settings;

use crate::random::Random;

pub const CELLS: usize = 160;
pub const ROW_BYTES: usize = CELLS / 4;

/// For each sum of a cell and its two neighbours, the cell's next value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule(pub [u8; 10]);

impl Rule {
    /// The magazine's example.
    pub const DEFAULT: Self = Self::known(b"0213201323");

    /// Rules that grow structure. All but the first are from Kenneth Perry's "Abstract Mathematical Art".
    pub const GALLERY: [Self; 12] = [
        Self::known(b"0211301323"),
        Self::known(b"0001321200"),
        Self::known(b"0302033010"),
        Self::known(b"0031202120"),
        Self::known(b"0310012320"),
        Self::known(b"0201120011"),
        Self::known(b"0103220011"),
        Self::known(b"0012031221"),
        Self::known(b"0330102221"),
        Self::known(b"0013103112"),
        Self::known(b"0310021113"),
        Self::known(b"0230011133"),
    ];

    const fn known(text: &[u8; 10]) -> Self {
        let (mut digits, mut sum) = (*text, 0);
        while sum < digits.len() {
            digits[sum] -= b'0';
            sum += 1;
        }
        Self(digits)
    }

    /// The rule as it is written.
    pub fn digits(self) -> [u8; 10] {
        self.0.map(|digit| b'0' + digit)
    }

    /// A rule under which neither this start nor a random one dies or freezes at once. An empty start is let off.
    pub fn random(random: &mut Random, start: &Row, wrap: bool) -> Self {
        loop {
            let mut rule = Self(core::array::from_fn(|_| random.byte() & 3));
            // Otherwise the empty background flickers.
            rule.0[0] = 0;
            if (1..4).all(|value| rule.0.contains(&value)) {
                let automaton = Automaton::new(rule, wrap);
                if (*start == Row::EMPTY || automaton.is_lively(*start)) && automaton.is_lively(Row::random(random)) {
                    return rule;
                }
            }
        }
    }

    /// These three are what [`wide::Rule`] needs its number of states for.
    pub fn another(&self, random: &mut Random, start: &Row, wrap: bool) -> Self {
        Self::random(random, start, wrap)
    }

    pub fn random_row(&self, random: &mut Random) -> Row {
        Row::random(random)
    }

    pub fn fit(&self, row: &Row) -> Row {
        *row
    }
}

/// One generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(pub [u8; ROW_BYTES]);

impl Row {
    pub const EMPTY: Self = Self([0; ROW_BYTES]);
    /// The magazine's example.
    pub const DEFAULT: Self = Self::centred(&[2, 0, 3, 1, 2]);

    /// At most [`CELLS`] values in the middle of an empty row.
    pub const fn centred(values: &[u8]) -> Self {
        let (mut row, mut index) = (Self::EMPTY, 0);
        while index < values.len() {
            row.set((CELLS - values.len()) / 2 + index, values[index]);
            index += 1;
        }
        row
    }

    pub fn random(random: &mut Random) -> Self {
        Self(core::array::from_fn(|_| random.byte()))
    }

    pub const fn get(&self, cell: usize) -> u8 {
        self.0[cell / 4] >> Self::shift(cell) & 3
    }

    pub const fn set(&mut self, cell: usize, value: u8) {
        self.0[cell / 4] ^= (self.get(cell) ^ value & 3) << Self::shift(cell);
    }

    const fn shift(cell: usize) -> u8 {
        6 - 2 * (cell as u8 % 4)
    }
}

/// A rule as two tables, each of which gives two cells at a time.
///
/// The left two cells of a byte depend on its first three and on the last of the byte before. That one takes the place
/// of the byte's own last cell in the index, so nothing needs shifting. The right two are the mirror image.
pub struct Automaton {
    left: [u8; 256],
    right: [u8; 256],
    wrap: bool,
}

impl Automaton {
    const FIRST_CELL: u8 = 0b1100_0000;
    const LAST_CELL: u8 = 0b0000_0011;

    /// With `wrap`, the ends of the line are neighbours. Without, the cells beyond them are 0 for ever.
    pub fn new(rule: Rule, wrap: bool) -> Self {
        let mut automaton = Self { left: [0; 256], right: [0; 256], wrap };
        let next = |sum: u8| rule.0[usize::from(sum)] & 3;
        for index in 0..=u8::MAX {
            let [a, b, c, d] = [index >> 6, index >> 4 & 3, index >> 2 & 3, index & 3];
            automaton.left[usize::from(index)] = next(d + a + b) << 6 | next(a + b + c) << 4;
            automaton.right[usize::from(index)] = next(b + c + d) << 2 | next(c + d + a);
        }
        automaton
    }

    /// Replaces a line of any length by its next generation.
    pub fn step<const BYTES: usize>(&self, line: &mut [u8; BYTES]) {
        let (before, beyond) = if self.wrap { (line[BYTES - 1], line[0]) } else { (0, 0) };
        let mut left = self.left_half(before, line[0]);
        for index in 0..BYTES - 1 {
            let (cells, after) = (line[index], line[index + 1]);
            line[index] = self.right_half(cells, after) | left;
            left = self.left_half(cells, after);
        }
        line[BYTES - 1] = self.right_half(line[BYTES - 1], beyond) | left;
    }

    #[inline(always)]
    fn left_half(&self, before: u8, cells: u8) -> u8 {
        self.left[usize::from(cells & !Self::LAST_CELL | before & Self::LAST_CELL)]
    }

    #[inline(always)]
    fn right_half(&self, cells: u8, after: u8) -> u8 {
        self.right[usize::from(cells & !Self::FIRST_CELL | after & Self::FIRST_CELL)]
    }

    /// Whether, once a start has had time to settle, much of it still differs from each of the generations before.
    pub fn is_lively(&self, mut row: Row) -> bool {
        const SETTLING: u8 = 20;
        const LONGEST_DULL_PERIOD: u8 = 6;
        const LIVELY_BYTES: usize = 6;
        (0..SETTLING).for_each(|_| self.step(&mut row.0));
        let settled = row;
        (0..LONGEST_DULL_PERIOD).all(|_| {
            self.step(&mut row.0);
            row.0.iter().zip(&settled.0).filter(|(now, then)| now != then).count() >= LIVELY_BYTES
        })
    }
}
