//! The positions that Undo goes back to.

use petri_automata::killer::Game;

/// More moves than a game has, unless the player only wanders about.
const DEPTH: usize = 200;

/// A ring, which forgets the oldest position when it is full.
pub struct History {
    positions: [Option<Game>; DEPTH],
    newest: usize,
    length: usize,
}

impl History {
    pub const fn new() -> Self {
        Self { positions: [None; DEPTH], newest: 0, length: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn push(&mut self, game: Game) {
        self.newest = (self.newest + 1) % DEPTH;
        self.positions[self.newest] = Some(game);
        self.length = DEPTH.min(self.length + 1);
    }

    pub fn pop(&mut self) -> Option<Game> {
        self.length = self.length.checked_sub(1)?;
        let game = self.positions[self.newest];
        self.newest = (self.newest + DEPTH - 1) % DEPTH;
        game
    }
}
