//! Spans of unsigned numbers, and what comparisons say about them.

use crate::ir::{Condition, mask};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: u128,
    pub most: u128,
}

impl Range {
    pub(super) fn new(least: u128, most: u128) -> Self {
        Self { least, most }
    }

    pub fn full(bits: u8) -> Self {
        Self::new(0, mask(bits))
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// An empty intersection means that the code cannot run, and then any range is right.
    pub(super) fn intersection(self, other: Self) -> Self {
        Some(Self::new(self.least.max(other.least), self.most.min(other.most)))
            .filter(|r| r.least <= r.most)
            .unwrap_or(self)
    }

    pub fn fits(self, bits: u8) -> bool {
        self.most <= mask(bits)
    }

    /// Moves the sign bit's halves past each other, which turns signed order into unsigned order.
    fn biased(self, bits: u8) -> Self {
        let sign = 1 << (bits - 1);
        if self.least & sign == self.most & sign {
            Self::new(self.least ^ sign, self.most ^ sign)
        } else {
            Self::full(bits)
        }
    }

    /// The part of this range in which `self condition other` can hold.
    pub(super) fn given(self, condition: Condition, other: Self, bits: u8) -> Self {
        if condition.is_signed() {
            return self
                .intersection(self.biased(bits).given(condition.unsigned(), other.biased(bits), bits).biased(bits));
        }
        let single = other.least == other.most;
        self.intersection(match condition {
            Condition::Equal => other,
            Condition::Below => Self::new(0, other.most.saturating_sub(1)),
            Condition::BelowOrEqual => Self::new(0, other.most),
            Condition::Above => Self::new(other.least.saturating_add(1), u128::MAX),
            Condition::AboveOrEqual => Self::new(other.least, u128::MAX),
            _ if single && other.least == self.least => Self::new(self.least.saturating_add(1), u128::MAX),
            _ if single && other.most == self.most => Self::new(0, self.most.saturating_sub(1)),
            _ => self,
        })
    }

    /// Whether `self condition other` holds for all their numbers.
    pub(super) fn always(self, condition: Condition, other: Self, bits: u8) -> bool {
        match condition {
            Condition::Equal => self == other && self.least == self.most,
            Condition::NotEqual => self.most < other.least || other.most < self.least,
            Condition::Below => self.most < other.least,
            Condition::BelowOrEqual => self.most <= other.least,
            Condition::Above | Condition::AboveOrEqual => other.always(condition.swapped(), self, bits),
            _ => self.biased(bits).always(condition.unsigned(), other.biased(bits), bits),
        }
    }

    /// The range that starts at `least` and is `span` longer, if it does not wrap.
    pub(super) fn wrapping(least: u128, span: Option<u128>, bits: u8) -> Option<Self> {
        let least = least & mask(bits);
        Some(Self::new(least, least.checked_add(span?)?)).filter(|range| range.fits(bits))
    }
}
