//! Killer's options.

use core::array::from_fn;

use super::{Rule, SIDE, Squares};
use crate::settings::{HEADER_BYTES, Session, Tag, number};

const ROWS: usize = SIDE as usize + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub session: Session,
    pub rule: Rule,
    /// The first game's cells. Without any, the game asks who places them.
    pub cells: Squares,
}

impl Settings {
    pub const TAG: Tag = *b"PETRI:KILL:\x01";
    pub const BYTES: usize = HEADER_BYTES + 4 + 4 * ROWS;
    pub const DEFAULT: Self = Self { session: Session::DEFAULT, rule: Rule::KILLER, cells: Squares::NONE };

    pub const fn encode(&self) -> [u8; Self::BYTES] {
        let (mut rows, mut row) = ([[0; 4]; ROWS], 0);
        while row < ROWS {
            rows[row] = self.cells.0[row].to_be_bytes();
            row += 1;
        }
        self.session.encode(&Self::TAG, &[&self.rule.limits(), rows.as_flattened()])
    }

    pub fn decode(block: &[u8; Self::BYTES]) -> Self {
        let own = &block[HEADER_BYTES..];
        Self {
            session: Session::decode(block),
            rule: Rule::new(from_fn(|limit| own[limit])).unwrap_or(Rule::KILLER),
            cells: Squares(from_fn(|row| number(own, 4 + 4 * row))),
        }
    }
}
