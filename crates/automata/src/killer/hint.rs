//! The hint: a search that has two seconds of a 68000.
//!
//! Winning takes long chains of kills that leave little to grow back, which is a kind of knight's tour. So the search
//! plays many quick games by Warnsdorff's rule, with some chance mixed in: go to the cell with the fewest onward moves.
//! It keeps the best line, and starts its tries from points along it. While the player follows that line, each hint
//! goes on improving it.

use super::board::KNIGHT_MOVES;
use super::{Game, Outcome, Rule, SIDE, Square};
use crate::random::Random;

/// The search counts its effort instead of time, so that the same play always gets the same hints. A unit is about a
/// hundred cycles.
const EFFORT: u32 = 110_000;
const TRY_EFFORT: u32 = 50;
const JUMP_EFFORT: u32 = 15;
const CELL_EFFORT: u32 = 9;
const SURVEY_EFFORT: u32 = 80;
/// Growth is quicker under the rule that is known when the game is compiled.
const GROWTH_EFFORT: u32 = 160;
const OTHER_GROWTH_EFFORT: u32 = 420;

/// How far a try looks ahead: in moves, and in turns after the first kill.
const LONGEST_LINE: usize = 200;
const LONGEST_TRY: u8 = 8;

/// Moves, and how many cells are left after them.
#[derive(Clone)]
struct Line {
    moves: [Square; LONGEST_LINE],
    length: usize,
    left: u16,
}

impl Line {
    const NONE: Self = Self { moves: [Square::new(0, 0); LONGEST_LINE], length: 0, left: u16::MAX };
}

/// Gives hints, and remembers its plan from one to the next.
pub struct Adviser {
    best: Line,
    /// The position from which `best` starts.
    planned_from: Option<Game>,
    random: Random,
    effort: u32,
}

impl Default for Adviser {
    fn default() -> Self {
        Self { best: Line::NONE, planned_from: None, random: Random::new(0), effort: 0 }
    }
}

impl Adviser {
    /// The best move found; `None` when the game is over.
    pub fn hint(&mut self, game: &Game) -> Option<Square> {
        game.moves().next()?;
        self.catch_up_with(game);
        self.effort = 0;
        while self.goes_on() {
            let mut position = Position::new(game, &mut self.effort);
            let (stride, mut played) = (1 + usize::from(self.random.byte() % 4), 0);
            loop {
                self.try_from(position.clone(), played);
                if played + stride >= self.best.length || !self.goes_on() {
                    break;
                }
                self.best.moves[played..played + stride].iter().for_each(|&to| position.play(to, &mut self.effort));
                played += stride;
            }
        }
        Some(self.best.moves[0])
    }

    /// Whether the last hint is the start of a line that wins.
    pub fn sees_win(&self) -> bool {
        self.best.left == 0
    }

    fn goes_on(&self) -> bool {
        self.effort < EFFORT && !self.sees_win()
    }

    /// Keeps the rest of the plan, if the player has followed it so far.
    fn catch_up_with(&mut self, game: &Game) {
        let Some(mut expected) = self.planned_from.replace(*game) else { return };
        let mut played = 0;
        while expected != *game && expected.generation <= game.generation && played < self.best.length {
            expected.play(self.best.moves[played]);
            played += 1;
        }
        if expected == *game && played < self.best.length {
            self.best.moves.copy_within(played..self.best.length, 0);
            self.best.length -= played;
        } else {
            self.best = Line::NONE;
        }
    }

    /// Plays on from the position after some moves of the best line, and keeps the result unless it is worse.
    fn try_from(&mut self, mut position: Position, played: usize) {
        self.effort += TRY_EFFORT;
        let mut line = Line { length: played + 1, left: u16::MAX, ..self.best };
        let last_turn = position.turns.saturating_add(LONGEST_TRY);
        for index in played..LONGEST_LINE {
            let turns = position.turns;
            line.moves[index] = position.choose(&mut self.random);
            position.play(line.moves[index], &mut self.effort);
            let left = match position.game.outcome {
                Some(Outcome::Won) => 0,
                None if position.turns != turns => position.population,
                _ => u16::MAX,
            };
            if left < line.left {
                (line.left, line.length) = (left, index + 1);
            }
            if position.game.outcome.is_some() || position.turns == last_turn || self.effort >= EFFORT {
                break;
            }
        }
        if line.left <= self.best.left {
            self.best = line;
        }
    }
}

/// Rows are two squares apart, and two more lie above and below, so that no knight's move leaves the array.
const STRIDE: usize = SIDE as usize + 2;
/// The farthest that a knight's move goes in it.
const REACH: usize = 2 * STRIDE + 1;
const PLACES: usize = STRIDE * SIDE as usize + 2 * REACH;
/// Where each knight's move lands among the places around a square.
const OFFSETS: [u8; 8] = {
    let (mut offsets, mut index) = ([0; 8], 0);
    while index < offsets.len() {
        let (x, y) = KNIGHT_MOVES[index];
        offsets[index] = (REACH as i8 + y * STRIDE as i8 + x) as u8;
        index += 1;
    }
    offsets
};
const IS_CELL: u8 = 0x80;

/// A game, with what the choice of a move needs at hand.
#[derive(Clone)]
struct Position {
    game: Game,
    population: u16,
    /// For each square, whether it is a cell, and how many cells are a knight's move away.
    places: [u8; PLACES],
    /// The cell that the Killer heads for when it can reach none.
    target: Square,
    /// Turns since the first kill. Until then the colony's size says nothing about the play.
    turns: u8,
}

impl Position {
    fn new(game: &Game, effort: &mut u32) -> Self {
        let mut position = Self { game: *game, population: 0, places: [0; PLACES], target: game.killer, turns: 0 };
        position.survey(effort);
        position
    }

    fn survey(&mut self, effort: &mut u32) {
        let Self { game, population, places, target, .. } = self;
        let middle = game.cells.len() / 2;
        (*population, *places) = (0, [0; PLACES]);
        game.cells.for_each(|cell| {
            if *population == middle {
                *target = cell;
            }
            *population += 1;
            let around = around(places, cell);
            around[REACH] |= IS_CELL;
            OFFSETS.iter().for_each(|&offset| around[usize::from(offset)] += 1);
        });
        *effort += SURVEY_EFFORT + CELL_EFFORT * u32::from(*population);
    }

    fn play(&mut self, to: Square, effort: &mut u32) {
        *effort += JUMP_EFFORT;
        self.game.killer = to;
        let around = around(&mut self.places, to);
        if around[REACH] & IS_CELL != 0 {
            around[REACH] &= !IS_CELL;
            OFFSETS.iter().for_each(|&offset| around[usize::from(offset)] -= 1);
            self.game.cells.remove(to);
            self.game.chain += 1;
            self.population -= 1;
            if self.population <= self.game.rule.doomed_cells() {
                self.game.outcome = Some(Outcome::Won);
            }
        } else {
            self.turns = self.turns.saturating_add((self.game.chain > 0 || self.turns > 0).into());
            *effort += if self.game.rule == Rule::KILLER { GROWTH_EFFORT } else { OTHER_GROWTH_EFFORT };
            self.game.grow();
            if self.game.outcome.is_none() {
                self.survey(effort);
            }
        }
    }

    fn choose(&mut self, random: &mut Random) -> Square {
        let (from, target) = (self.game.killer, self.target);
        let around = around(&mut self.places, from);
        let mut noise = random.word();
        let mut best = (u8::MAX, (0, 0));
        for (&offset, &step) in OFFSETS.iter().zip(&KNIGHT_MOVES) {
            if let Some(onward) = around[usize::from(offset)].checked_sub(IS_CELL) {
                // A dead end is the last resort.
                let rank = if onward == 0 { 20 } else { 2 * onward } + (noise as u8 & 3);
                if rank < best.0 {
                    best = (rank, step);
                }
            }
            noise >>= 2;
        }
        if best.0 != u8::MAX {
            return Square::new(from.column + best.1.0, from.row + best.1.1);
        }
        let distance = |to: &Square| to.column.abs_diff(target.column).max(to.row.abs_diff(target.row));
        from.knight_moves().min_by_key(|to| 2 * distance(to) + (random.byte() & 7)).unwrap_or(from)
    }
}

/// The places within a knight's reach of a square, which is at index `REACH`.
fn around(places: &mut [u8; PLACES], square: Square) -> &mut [u8] {
    &mut places[usize::from(square.row as u16 * STRIDE as u16 + square.column as u16)..][..2 * REACH + 1]
}
