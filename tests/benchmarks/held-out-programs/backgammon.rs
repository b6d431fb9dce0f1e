//! Backgammon: the computer plays both sides, from the opening and from a late position.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const OFF: usize = 0;
const HOME: usize = 6;
const BAR: usize = 25;
/// What it is worth to hold each point, from the ace point up.
const WORTH: [u8; 24] = [1, 2, 5, 9, 12, 11, 9, 6, 4, 3, 3, 2, 4, 1, 1, 2, 2, 5, 3, 8, 7, 3, 2, 2];
/// More than any position is worth, because a die must be played if it can be.
const DIE_PLAYED: i16 = 1000;
const OPENING: &[(u8, u8)] = &[(24, 2), (13, 5), (8, 3), (6, 5)];
const ENDING: &[(u8, u8)] = &[(9, 1), (5, 2), (4, 2), (2, 1), (0, 9)];

/// Each side numbers the points from its own home.
struct Side {
    men: [u8; 26],
}

impl Side {
    fn set_up(stacks: &[(u8, u8)]) -> Self {
        let mut men = [0; 26];
        for &(point, count) in stacks {
            men[usize::from(point)] = count;
        }
        Self { men }
    }

    fn rearmost(&self) -> usize {
        self.men.iter().rposition(|&count| count > 0).unwrap_or(OFF)
    }

    fn pips(&self) -> u16 {
        self.men.iter().zip(0..).map(|(&count, point)| u16::from(count) * point).sum()
    }

    fn shift(&mut self, from: usize, to: usize) {
        self.men[from] -= 1;
        self.men[to] += 1;
    }
}

#[derive(Clone, Copy)]
struct Move {
    from: usize,
    to: usize,
    hits: bool,
}

struct Play {
    moves: [Option<Move>; 2],
    score: i16,
}

impl Play {
    fn consider(&mut self, moves: [Option<Move>; 2], score: i16) {
        if score > self.score {
            *self = Self { moves, score };
        }
    }
}

struct Game {
    mover: Side,
    other: Side,
    stake: u8,
    may_double: [bool; 2],
}

impl Game {
    fn legal(&self, from: usize, die: usize) -> Option<Move> {
        if self.mover.men[from] == 0 || (from != BAR && self.mover.men[BAR] > 0) {
            return None;
        }
        if from > die {
            let defenders = self.other.men[BAR - (from - die)];
            return (defenders < 2).then_some(Move { from, to: from - die, hits: defenders == 1 });
        }
        let rearmost = self.mover.rearmost();
        (rearmost <= HOME && (from == die || from == rearmost)).then_some(Move { from, to: OFF, hits: false })
    }

    fn make(&mut self, step: Move) {
        self.mover.shift(step.from, step.to);
        if step.hits {
            self.other.shift(BAR - step.to, BAR);
        }
    }

    fn take_back(&mut self, step: Move) {
        self.mover.shift(step.to, step.from);
        if step.hits {
            self.other.shift(BAR, BAR - step.to);
        }
    }

    fn evaluate(&self) -> i16 {
        let threat = (BAR - self.other.rearmost()) as u8;
        let mut score = 16 * i16::from(self.mover.men[OFF]) + 14 * i16::from(self.other.men[BAR]);
        let mut wall = 0;
        for ((&count, worth), point) in self.mover.men[1..BAR].iter().zip(WORTH).zip(1u8..) {
            if count >= 2 {
                wall += 1;
                score += i16::from(worth + 2 * wall) - i16::from(count);
            } else {
                wall = 0;
                if count == 1 && point > threat {
                    score -= i16::from(14 - point / 2);
                }
            }
        }
        score
    }

    fn best_play(&mut self, high: usize, low: usize) -> Play {
        let mut best = Play { moves: [None; 2], score: i16::MIN };
        let orders = if high == low { 1 } else { 2 };
        for &(first_die, second_die) in &[(high, low), (low, high)][..orders] {
            for from in (1..=BAR).rev() {
                let Some(first) = self.legal(from, first_die) else { continue };
                self.make(first);
                let mut stuck = true;
                // The other order of the dice covers a second man from further back.
                for second_from in (1..=from).rev() {
                    let Some(second) = self.legal(second_from, second_die) else { continue };
                    self.make(second);
                    best.consider([Some(first), Some(second)], self.evaluate() + DIE_PLAYED);
                    self.take_back(second);
                    stuck = false;
                }
                if stuck {
                    best.consider([Some(first), None], self.evaluate());
                }
                self.take_back(first);
            }
        }
        best
    }

    fn take_turn(&mut self, player: usize, dice: [u8; 2], digest: &mut Digest) {
        let (mine, theirs) = (self.mover.pips(), self.other.pips());
        if self.may_double[player] && mine + mine / 10 < theirs {
            self.stake *= 2;
            self.may_double = [player == 1, player == 0];
        }
        let (high, low) = (dice[0].max(dice[1]), dice[0].min(dice[1]));
        for _ in 0..if high == low { 2 } else { 1 } {
            for step in self.best_play(high.into(), low.into()).moves.into_iter().flatten() {
                self.make(step);
                digest.add(step.from as u8);
                digest.add(step.to as u8);
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    for stacks in [OPENING, ENDING] {
        let mut game =
            Game { mover: Side::set_up(stacks), other: Side::set_up(stacks), stake: 1, may_double: [true; 2] };
        for turn in 0..14 {
            let dice = [random.next() % 6 + 1, random.next() % 6 + 1];
            game.take_turn(turn % 2, dice, &mut digest);
            if game.mover.men[OFF] == 15 {
                break;
            }
            core::mem::swap(&mut game.mover, &mut game.other);
        }
        digest.add(game.stake);
        digest.add(game.other.pips() as u8);
    }
    digest.value()
}
