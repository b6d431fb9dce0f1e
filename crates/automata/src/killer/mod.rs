//! Killer: a chess knight against a growing colony, after the game by Uwe Müller and Karl-Heinz Koch.

mod board;
mod hint;
pub mod scores;
mod settings;

use core::ops::RangeInclusive;

pub use board::{SIDE, Square, Squares};
pub use hint::Adviser;
pub use settings::Settings;

use crate::random::Random;

pub const START_CELLS: u8 = 7;
/// The columns and rows in which start cells lie.
pub const MIDDLE: RangeInclusive<i8> = 8..=12;
pub const KILLER_START: Square = Square::new(SIDE - 1, SIDE - 1);

/// The least and most neighbours with which a cell survives, and with which one is born.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule([u8; 4]);

impl Rule {
    pub const KILLER: Self = Self([1, 3, 2, 8]);
    pub const CONWAY: Self = Self([2, 3, 3, 3]);

    /// `None` if a number is above 8, a least is above its most, or cells would be born without neighbours.
    pub fn new(limits: [u8; 4]) -> Option<Self> {
        let [survive_least, survive_most, born_least, born_most] = limits;
        let is_sound = survive_least <= survive_most && survive_most <= 8 && (1..=born_most).contains(&born_least);
        (is_sound && born_most <= 8).then_some(Self(limits))
    }

    pub const fn limits(self) -> [u8; 4] {
        self.0
    }

    const fn surviving_counts(self) -> u16 {
        (2 << self.0[1]) - (1 << self.0[0])
    }

    const fn born_counts(self) -> u16 {
        (2 << self.0[3]) - (1 << self.0[2])
    }

    /// The most cells that are as good as dead: one, if a lone cell dies childless.
    fn doomed_cells(self) -> u16 {
        u16::from(self.0[0] > 0 && self.0[2] > 1)
    }
}

/// Seven different squares in the middle of the board.
pub fn random_cells(random: &mut Random) -> Squares {
    let mut cells = Squares::NONE;
    let mut draw = || MIDDLE.start() + random.below(MIDDLE.len() as u16) as i8;
    while cells.len() < START_CELLS.into() {
        cells.insert(Square::new(draw(), draw()));
    }
    cells
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    /// A cell was born outside the board.
    Lost,
}

/// What a jump did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Kill,
    /// The turn is over, and [`Game::grow`] is due.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    pub rule: Rule,
    /// In a lost game, these include the cells that escaped.
    pub cells: Squares,
    pub killer: Square,
    pub generation: u16,
    pub score: u16,
    /// Kills so far in this turn.
    pub chain: u16,
    pub outcome: Option<Outcome>,
}

impl Game {
    pub fn new(rule: Rule, cells: Squares) -> Self {
        let mut game = Self { rule, cells, killer: KILLER_START, generation: 0, score: 0, chain: 0, outcome: None };
        game.check_for_win();
        game
    }

    /// Where the Killer can go.
    pub fn moves(&self) -> impl Iterator<Item = Square> + use<> {
        let is_on = self.outcome.is_none();
        self.killer.knight_moves().filter(move |_| is_on)
    }

    /// Moves the Killer, if it can go there.
    pub fn jump(&mut self, to: Square) -> Option<Landing> {
        self.killer = self.moves().find(|&square| square == to)?;
        if !self.cells.contains(to) {
            return Some(Landing::Empty);
        }
        self.cells.remove(to);
        self.chain += 1;
        self.score = self.score.saturating_add(self.chain);
        self.check_for_win();
        Some(Landing::Kill)
    }

    pub fn grow(&mut self) {
        self.cells = self.next_generation();
        self.generation = self.generation.saturating_add(1);
        self.chain = 0;
        if self.cells.escapes() {
            self.outcome = Some(Outcome::Lost);
        } else {
            self.check_for_win();
        }
    }

    /// A jump, and the growth that may follow it. Tells whether the Killer could go there.
    pub fn play(&mut self, to: Square) -> bool {
        self.jump(to)
            .inspect(|&landing| {
                if landing == Landing::Empty {
                    self.grow()
                }
            })
            .is_some()
    }

    /// What would grow with the Killer where it is, including what would escape.
    pub fn next_generation(&self) -> Squares {
        let mut next = self.cells.grown(self.rule);
        next.remove(self.killer);
        next
    }

    fn check_for_win(&mut self) {
        if self.cells.len() <= self.rule.doomed_cells() {
            self.outcome = Some(Outcome::Won);
        }
    }
}
