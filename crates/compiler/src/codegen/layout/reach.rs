//! Brings branches within reach of their short forms, which on both CPUs is about 127 bytes either way.
//!
//! It is a hill climb. A *run* of chunks that fall into each other moves to the other end of a far branch, or a *relay*
//! is put near several such branches, and jumps on for all of them.

use std::collections::HashSet;
use std::ops::Range;

use petri_assembler::Item;

use super::{Branching, Chunk, Ending};
use crate::link::Mark;

/// Less than the CPUs', since sizes are estimates.
const REACH: u32 = 125;
/// How many chunks may be looked at for a function, and for each of its own, which keeps the time linear.
const EFFORT: [usize; 2] = [100_000, 600];
/// Estimates of nested loops grow without bound, and must not drown the bytes in rounding.
const MAX_FREQUENCY: f32 = 1e5;

/// Bytes, and cycles if it is taken and if not.
#[derive(Clone, Copy)]
pub struct Price {
    pub bytes: u32,
    pub taken: f32,
    pub passed: f32,
}

/// Near and far.
pub struct Prices {
    pub branch: [Price; 2],
    pub jump: [Price; 2],
    /// How many cycles a byte is worth.
    pub byte: f32,
}

/// What matters of a chunk.
#[derive(Clone)]
struct Piece<B> {
    id: usize,
    bytes: u32,
    frequency: f32,
    ending: Ending<B>,
    certain: Option<B>,
    panics: bool,
}

/// An order of pieces, and what follows from it.
struct Plan<B> {
    pieces: Vec<Piece<B>>,
    /// By a piece's id.
    positions: Vec<usize>,
    /// Where each piece starts, and the last ends.
    addresses: Vec<u32>,
    /// Whether each piece's branch is far, and its jump.
    is_far: Vec<[bool; 2]>,
    cost: f64,
}

/// Returns the new order, and for each place in it the branch that can stand in for its jump.
pub fn bring_near<B: Branching>(chunks: &mut Vec<Chunk<B>>, order: Vec<usize>) -> (Vec<usize>, Vec<Option<B>>) {
    let piece = |id: usize| {
        let Chunk { lines, ending, frequency, panics, .. } = &chunks[id];
        let bytes = lines.iter().map(|line| match &line.item {
            Item::Instruction(instruction) => B::bytes(instruction),
            Item::Number(bytes, _) => (*bytes).into(),
            _ => 0,
        });
        let ending = if let Ending::Closed(_) = ending { Ending::Closed(Vec::new()) } else { ending.clone() };
        Piece {
            id,
            bytes: bytes.sum(),
            frequency: frequency.min(MAX_FREQUENCY),
            ending,
            certain: B::certain(lines),
            panics: *panics,
        }
    };
    let mut plan = Plan::new(order.into_iter().map(piece).collect(), chunks.len());
    let (mut effort, mut tried) = (EFFORT[0] + EFFORT[1] * plan.pieces.len(), HashSet::new());
    while effort > 0
        && let Some((from, to)) = plan.worst(&tried)
    {
        tried.insert((plan.pieces[from].id, plan.pieces[to].id));
        let trials = plan.alternatives(from, to);
        effort = effort.saturating_sub((1 + trials.len()) * plan.pieces.len());
        plan = trials.into_iter().fold(plan, |best, trial| if trial.cost < best.cost - 0.01 { trial } else { best });
    }
    let relay =
        || Chunk { lines: Vec::new(), ending: Ending::Jump(0), mark: Mark::default(), frequency: 0.0, panics: false };
    chunks.resize_with(plan.positions.len(), relay);
    let short_jumps = (0..plan.pieces.len()).map(|at| plan.stand_in(at).filter(|_| !plan.is_far[at][1])).collect();
    for piece in plan.pieces.iter().filter(|piece| !matches!(piece.ending, Ending::Closed(_))) {
        chunks[piece.id].ending = piece.ending.clone();
    }
    (plan.pieces.iter().map(|piece| piece.id).collect(), short_jumps)
}

impl<B: Branching> Plan<B> {
    fn new(pieces: Vec<Piece<B>>, ids: usize) -> Self {
        let mut positions = vec![0; ids];
        pieces.iter().enumerate().for_each(|(at, piece)| positions[piece.id] = at);
        let (addresses, is_far) = (vec![0; pieces.len() + 1], vec![[false; 2]; pieces.len()]);
        let mut this = Self { pieces, positions, addresses, is_far, cost: 0.0 };
        // A branch that grows may put others out of reach.
        this.add_up();
        while this.find_far() {
            this.add_up();
        }
        this
    }

    fn exits(&self, at: usize) -> super::Exits<B> {
        self.pieces[at].ending.exits(self.pieces.get(at + 1).map(|next| next.id))
    }

    /// The branch that is sure to be taken where a piece's jump is.
    fn stand_in(&self, at: usize) -> Option<B> {
        let certain = self.exits(at).0.map_or(self.pieces[at].certain, |branch| branch.0.inverse());
        certain.filter(|_| B::PRICES.branch[0].bytes < B::PRICES.jump[0].bytes)
    }

    fn add_up(&mut self) {
        let (prices, mut cycles) = (B::PRICES, 0.0);
        for (at, piece) in self.pieces.iter().enumerate() {
            let ((branch, jump), [branch_far, jump_far]) = (self.exits(at), self.is_far[at]);
            let (mut bytes, mut own, mut onward) = (piece.bytes, 0.0, 1.0);
            if let Some((kind, _, chance)) = branch {
                let price = prices.branch[usize::from(branch_far || kind.inverse().is_none())];
                (bytes, own, onward) =
                    (bytes + price.bytes, chance * price.taken + (1.0 - chance) * price.passed, 1.0 - chance);
            }
            if jump.is_some() {
                let price = if !jump_far && self.stand_in(at).is_some() {
                    prices.branch[0]
                } else {
                    prices.jump[usize::from(jump_far)]
                };
                (bytes, own) = (bytes + price.bytes, own + onward * price.taken);
            }
            self.addresses[at + 1] = self.addresses[at] + bytes;
            cycles += f64::from(own) * f64::from(piece.frequency);
        }
        self.cost = cycles + f64::from(prices.byte * self.addresses[self.pieces.len()] as f32);
    }

    /// Returns whether there are new ones.
    fn find_far(&mut self) -> bool {
        let mut has_changed = false;
        for at in 0..self.pieces.len() {
            let (branch, jump) = self.exits(at);
            for (which, to) in
                [branch.filter(|it| it.0.inverse().is_some()).map(|it| it.1), jump].into_iter().enumerate()
            {
                if to.is_some_and(|to| !self.reaches(at, self.positions[to])) {
                    has_changed |= !std::mem::replace(&mut self.is_far[at][which], true);
                }
            }
        }
        has_changed
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        self.addresses[from + 1].abs_diff(self.addresses[to]) <= REACH
    }

    /// The places of both ends of the busiest far branch that has not been tried.
    fn worst(&self, tried: &HashSet<(usize, usize)>) -> Option<(usize, usize)> {
        let far = (0..self.pieces.len()).filter(|&at| self.is_far[at] != [false; 2]).flat_map(|at| {
            let ((branch, jump), [branch_far, jump_far]) = (self.exits(at), self.is_far[at]);
            let jump_gains = B::PRICES.jump[0].bytes < B::PRICES.jump[1].bytes || self.stand_in(at).is_some();
            branch
                .filter(|_| branch_far)
                .map(|it| it.1)
                .into_iter()
                .chain(jump.filter(|_| jump_far && jump_gains))
                .map(move |to| (at, to))
        });
        let untried = far.filter(|&(at, to)| !tried.contains(&(self.pieces[at].id, to)));
        untried
            .max_by(|a, b| self.pieces[a.0].frequency.total_cmp(&self.pieces[b.0].frequency))
            .map(|(at, to)| (at, self.positions[to]))
    }

    fn falls_through(&self, at: usize) -> bool {
        !matches!(self.pieces[at].ending, Ending::Closed(_)) && self.exits(at).1.is_none()
    }

    fn run(&self, at: usize) -> Range<usize> {
        let start = (0..at).rev().take_while(|&it| self.falls_through(it)).last().unwrap_or(at);
        start..(at..self.pieces.len()).find(|&it| !self.falls_through(it)).map_or(self.pieces.len(), |last| last + 1)
    }

    fn alternatives(&self, from: usize, to: usize) -> Vec<Self> {
        let (source, target, mut all) = (self.run(from), self.run(to), Vec::new());
        let first_panic = self.pieces.iter().rposition(|piece| !piece.panics).map_or(0, |last| last + 1);
        for (run, other) in
            [(&target, &source), (&source, &target)].into_iter().filter(|it| it.0.start > 0 && it.0 != it.1)
        {
            // The panics stay together at the end.
            let gaps = if run.start < first_panic {
                [other.start, other.end].map(|it| it.min(first_panic))
            } else {
                [first_panic; 2]
            };
            for &gap in gaps[..1 + usize::from(gaps[0] != gaps[1])]
                .iter()
                .filter(|&&gap| gap > 0 && !(run.start..=run.end).contains(&gap))
            {
                let mut pieces = self.pieces.clone();
                if gap < run.start {
                    pieces[gap..run.end].rotate_right(run.len())
                } else {
                    pieces[run.start..gap].rotate_left(run.len())
                }
                all.push(Self::new(pieces, self.positions.len()));
            }
        }
        let gaps = [source.start, from + 1, source.end].into_iter();
        all.extend(
            gaps.filter(|&gap| (1..=first_panic).contains(&gap) && self.reaches(from, gap))
                .map(|gap| self.with_relay(gap, to)),
        );
        all
    }

    fn with_relay(&self, gap: usize, to: usize) -> Self {
        let (mut pieces, target, id, mut frequency) =
            (self.pieces.clone(), self.pieces[to].id, self.positions.len(), 0.0);
        for (at, piece) in
            pieces.iter_mut().enumerate().filter(|&(at, _)| self.reaches(at, gap) && !self.reaches(at, to))
        {
            let (way, share) = match &mut piece.ending {
                Ending::Branch { branch, taken, chance, .. } if *taken == target && branch.inverse().is_some() => {
                    (taken, *chance)
                }
                Ending::Branch { otherwise, chance, .. } if *otherwise == target => (otherwise, 1.0 - *chance),
                Ending::Jump(way) if *way == target && at + 1 == gap => (way, 1.0),
                _ => continue,
            };
            (*way, frequency) = (id, frequency + share * piece.frequency);
        }
        pieces
            .insert(gap, Piece { id, bytes: 0, frequency, ending: Ending::Jump(target), certain: None, panics: false });
        Self::new(pieces, id + 1)
    }
}
