//! Line as the ST plays it: 320 cells with up to sixteen states, a byte each.
//!
//! The names are those of the module above, so that one game serves both machines.

use core::array::from_fn;

use crate::random::Random;
use crate::settings::{HEADER_BYTES, Session, Tag};

pub const CELLS: usize = 320;
pub const MOST_STATES: u8 = 16;
const MOST_SUMS: usize = Rule::length_for(MOST_STATES);

/// For each sum of a cell and its two neighbours, the cell's next value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    states: u8,
    /// Each is below `states`, and those past the last sum are 0.
    values: [u8; MOST_SUMS],
}

impl Rule {
    pub const DEFAULT: Self = Self::GALLERY[0];

    /// Rules that grow structure, picked by eye from random ones whose pictures compress neither well nor badly.
    pub const GALLERY: [Self; 12] = [
        Self::known(b"022223434469AAAAABC01012235FFFEEF00F000000FEFF"),
        Self::known(b"0BB081112233444556667788899AAABB00"),
        Self::known(b"011222333444555666777888999AABBBCCCDDDEEEFFF00"),
        Self::known(b"0740711223337455666770"),
        Self::known(b"0444556667770001122233"),
        Self::known(b"0550011223344555"),
        Self::known(b"0420122305011234"),
        Self::known(b"01112234445677899ABBBBCCCCCCDEEDEF0FEEEE787898"),
        Self::known(b"089999AAAABBBCCCCDDDDEEEFFFF000011122223333444"),
        Self::known(b"077778888999AAAABBBBCCCCDDDDEEEEFFF0000111152C"),
        Self::known(b"0DDDDEEEFFF000111122233344445556667777888999AA"),
        Self::known(b"0503233050123335"),
    ];

    const fn known(text: &[u8]) -> Self {
        let (mut values, mut sum) = ([0; MOST_SUMS], 0);
        while sum < text.len() {
            values[sum] = (text[sum] as char).to_digit(16).expect("a hexadecimal digit") as u8;
            sum += 1;
        }
        Self { states: text.len().div_ceil(3) as u8, values }
    }

    pub const fn length_for(states: u8) -> usize {
        3 * states as usize - 2
    }

    /// The rule for 2 to 16 states with these values, as far as they go. One that is too large becomes the largest.
    pub fn new(states: u8, values: &[u8]) -> Self {
        let states = states.clamp(2, MOST_STATES);
        let value = |sum: usize| {
            values.get(sum).filter(|_| sum < Self::length_for(states)).map_or(0, |&value| value.min(states - 1))
        };
        Self { states, values: from_fn(value) }
    }

    pub fn states(&self) -> u8 {
        self.states
    }

    pub fn values(&self) -> &[u8] {
        &self.values[..Self::length_for(self.states)]
    }

    /// Gives a sum a value, which goes round past the last state.
    pub fn set(&mut self, sum: usize, value: u8) {
        if sum < self.values().len() {
            self.values[sum] = value % self.states;
        }
    }

    /// A rule with as many states, under which this start does not die or freeze at once.
    ///
    /// With many states, nearly every rule makes noise. One whose values rise slowly with the sum mostly grows structure.
    pub fn another(&self, random: &mut Random, start: &Row, wrap: bool) -> Self {
        /// Two states have only eight rules, and a start may suit none.
        const TRIES: u8 = 12;
        let (states, mut rule) = (u16::from(self.states), *self);
        for _ in 0..TRIES {
            let (slope, offset) = (64 + random.below(128), random.below(256 * states));
            for sum in 1..rule.values().len() {
                let is_free = states <= 4 || random.below(16) == 0;
                rule.set(sum, if is_free { random.below(states) } else { (offset + slope * sum as u16) >> 8 } as u8);
            }
            rule.set(0, 0);
            if Automaton::new(rule, wrap).is_lively(if *start == Row::EMPTY { rule.random_row(random) } else { *start })
            {
                break;
            }
        }
        rule
    }

    pub fn random_row(&self, random: &mut Random) -> Row {
        Row(from_fn(|_| random.below(self.states.into()) as u8))
    }

    /// The row with each cell that has too many creatures brought down to the most.
    pub fn fit(&self, row: &Row) -> Row {
        Row(row.0.map(|cell| cell.min(self.states - 1)))
    }
}

/// One generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(pub [u8; CELLS]);

impl Row {
    pub const EMPTY: Self = Self([0; CELLS]);
    /// The magazine's example.
    pub const DEFAULT: Self = Self::centred(&[2, 0, 3, 1, 2]);

    /// At most [`CELLS`] values in the middle of an empty row.
    pub const fn centred(values: &[u8]) -> Self {
        let mut row = Self::EMPTY;
        row.0.split_at_mut((CELLS - values.len()) / 2).1.split_at_mut(values.len()).0.copy_from_slice(values);
        row
    }
}

/// A rule as a table that any byte can index.
pub struct Automaton {
    next: [u8; 256],
    wrap: bool,
}

impl Automaton {
    /// With `wrap`, the ends of the line are neighbours. Without, the cells beyond them are 0 for ever.
    pub fn new(rule: Rule, wrap: bool) -> Self {
        let mut next = [0; 256];
        next[..MOST_SUMS].copy_from_slice(&rule.values);
        Self { next, wrap }
    }

    /// Replaces a line of any length by its next generation.
    pub fn step<const LENGTH: usize>(&self, line: &mut [u8; LENGTH]) {
        let (mut before, beyond) = if self.wrap { (line[LENGTH - 1], line[0]) } else { (0, 0) };
        let (next, mut cell) =
            (|cells: [u8; 3]| self.next[usize::from(cells.into_iter().fold(0, u8::wrapping_add))], line[0]);
        for index in 0..LENGTH - 1 {
            let after = line[index + 1];
            line[index] = next([before, cell, after]);
            (before, cell) = (cell, after);
        }
        line[LENGTH - 1] = next([before, cell, beyond]);
    }

    /// Whether, once a start has had time to settle, it has spread, and differs from each of the generations before.
    pub fn is_lively(&self, mut row: Row) -> bool {
        const SETTLING: u8 = 20;
        const LONGEST_DULL_PERIOD: u8 = 4;
        const LIVELY_CELLS: usize = 12;
        (0..SETTLING).for_each(|_| self.step(&mut row.0));
        let settled = row;
        (0..LONGEST_DULL_PERIOD).all(|_| {
            self.step(&mut row.0);
            row.0.iter().zip(&settled.0).filter(|(now, then)| now != then).count() >= LIVELY_CELLS
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub session: Session,
    /// With `is_rule_random`, only its number of states counts.
    pub rule: Rule,
    pub is_rule_random: bool,
    /// `None` for a random one.
    pub start: Option<Row>,
    pub wrap: bool,
}

impl Settings {
    pub const TAG: Tag = *b"PETRI:WIDE:\x01";
    pub const BYTES: usize = HEADER_BYTES + 4 + MOST_SUMS + CELLS;
    pub const DEFAULT: Self = Self {
        session: Session::DEFAULT,
        rule: Rule::DEFAULT,
        is_rule_random: false,
        start: Some(Row::DEFAULT),
        wrap: false,
    };

    pub const fn encode(&self) -> [u8; Self::BYTES] {
        let flags = [self.is_rule_random as u8, self.start.is_some() as u8, self.wrap as u8, self.rule.states];
        let start = if let Some(start) = self.start { start } else { Row::EMPTY };
        self.session.encode(&Self::TAG, &[&flags, &self.rule.values, &start.0])
    }

    pub fn decode(block: &[u8; Self::BYTES]) -> Self {
        let own = &block[HEADER_BYTES..];
        Self {
            session: Session::decode(block),
            rule: Rule::new(own[3], &own[4..]),
            is_rule_random: own[0] != 0,
            start: (own[1] != 0).then(|| Row(from_fn(|cell| own[4 + MOST_SUMS + cell]))),
            wrap: own[2] != 0,
        }
    }

    /// The rule and the start, with what is left to chance drawn.
    pub fn choose(&self, random: &mut Random) -> (Rule, Row) {
        let start = self.start.map_or_else(|| self.rule.random_row(random), |start| self.rule.fit(&start));
        (if self.is_rule_random { self.rule.another(random, &start, self.wrap) } else { self.rule }, start)
    }
}
