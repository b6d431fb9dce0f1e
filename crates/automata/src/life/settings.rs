//! Life's options. The block ends with room for a pattern as large as the pixel view.

use super::{Rule, Size, View, Views};
use crate::settings::{HEADER_BYTES, Session, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub session: Session,
    pub rule: Rule,
    pub view: View,
    pub classic_random: bool,
    /// Write the final field to the host's output.
    pub print: bool,
    /// The size of the pattern that follows; `None` for a random start.
    pub pattern: Option<Size>,
}

impl Settings {
    pub const TAG: Tag = *b"PETRI:LIFE:\x01";
    /// Where the pattern starts. Each of its rows takes whole bytes, with the leftmost cell in the top bit.
    pub const BYTES: usize = HEADER_BYTES + 12;
    pub const DEFAULT: Self = Self {
        session: Session::DEFAULT,
        rule: Rule::CONWAY,
        view: View::Text,
        classic_random: false,
        print: false,
        pattern: None,
    };

    /// The length of a machine's whole block.
    pub const fn block_bytes(views: Views) -> usize {
        Self::BYTES + views.pixels.width / 8 * views.pixels.height
    }

    pub const fn encode<const N: usize>(&self) -> [u8; N] {
        let is_pixels = matches!(self.view, View::Pixels);
        let flags = [is_pixels as u8, self.classic_random as u8, self.print as u8, self.pattern.is_some() as u8];
        let (width, height) =
            if let Some(size) = self.pattern { (size.width as u16, size.height as u16) } else { (0, 0) };
        let (born, survives) = (self.rule.born.to_be_bytes(), self.rule.survives.to_be_bytes());
        self.session.encode(&Self::TAG, &[&flags, &born, &survives, &width.to_be_bytes(), &height.to_be_bytes()])
    }

    pub fn decode(block: &[u8; Self::BYTES]) -> Self {
        let own = &block[HEADER_BYTES..];
        let word = |at: usize| u16::from_be_bytes([own[at], own[at + 1]]);
        Self {
            session: Session::decode(block),
            view: if own[0] != 0 { View::Pixels } else { View::Text },
            classic_random: own[1] != 0,
            print: own[2] != 0,
            rule: Rule { born: word(4) & !1, survives: word(6) },
            pattern: (own[3] != 0).then(|| Size { width: word(8).into(), height: word(10).into() }),
        }
    }
}
