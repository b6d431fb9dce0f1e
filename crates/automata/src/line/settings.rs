//! Line's options.

use core::array::from_fn;

use super::{ROW_BYTES, Row, Rule};
use crate::random::Random;
use crate::settings::{HEADER_BYTES, Session, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub session: Session,
    /// `None` for a random one.
    pub rule: Option<Rule>,
    /// `None` for a random one.
    pub start: Option<Row>,
    pub wrap: bool,
    /// The C64's colour for each value of a cell.
    pub colours: [u8; 4],
}

impl Settings {
    pub const TAG: Tag = *b"PETRI:LINE:\x01";
    pub const BYTES: usize = HEADER_BYTES + 3 + 4 + 10 + ROW_BYTES;
    pub const DEFAULT: Self = Self {
        session: Session::DEFAULT,
        rule: Some(Rule::DEFAULT),
        start: Some(Row::DEFAULT),
        wrap: false,
        colours: [0, 2, 7, 14],
    };

    pub const fn encode(&self) -> [u8; Self::BYTES] {
        let flags = [self.rule.is_some() as u8, self.start.is_some() as u8, self.wrap as u8];
        let rule = if let Some(rule) = self.rule { rule } else { Rule::DEFAULT };
        let start = if let Some(start) = self.start { start } else { Row::EMPTY };
        self.session.encode(&Self::TAG, &[&flags, &self.colours, &rule.0, &start.0])
    }

    /// The rule and the start, with what is left to chance drawn.
    pub fn choose(&self, random: &mut Random) -> (Rule, Row) {
        let start = self.start.unwrap_or_else(|| Row::random(random));
        (self.rule.unwrap_or_else(|| Rule::random(random, &start, self.wrap)), start)
    }

    pub fn decode(block: &[u8; Self::BYTES]) -> Self {
        let own = &block[HEADER_BYTES..];
        Self {
            session: Session::decode(block),
            rule: (own[0] != 0).then(|| Rule(from_fn(|sum| own[7 + sum] & 3))),
            start: (own[1] != 0).then(|| Row(from_fn(|byte| own[17 + byte]))),
            wrap: own[2] != 0,
            colours: from_fn(|value| own[3 + value] & 15),
        }
    }
}
