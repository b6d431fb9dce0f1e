//! What is known of a number: its least and greatest value, both unsigned and signed, and the bits that may be set.

use super::{Condition, Operand, mask, sign_extend};

/// All of its limits hold together, and each is as tight as the others make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: u128,
    pub most: u128,
    /// The same when it is read as signed.
    pub lowest: i128,
    pub highest: i128,
    /// The bits that may be 1.
    pub ones: u128,
    pub bits: u8,
}

impl Range {
    pub fn full(bits: u8) -> Self {
        let highest = mask(bits - 1) as i128;
        Self { least: 0, most: mask(bits), lowest: !highest, highest, ones: mask(bits), bits }
    }

    pub fn exactly(bits: u8, number: u128) -> Self {
        let signed = sign_extend(number, bits);
        Self { least: number, most: number, lowest: signed, highest: signed, ones: number, bits }
    }

    /// What an operand tells by itself.
    pub fn of(operand: Operand) -> Self {
        operand.number().map_or(Self::full(operand.bits()), |number| Self::exactly(operand.bits(), number))
    }

    /// The numbers between two ends that the width can hold.
    pub fn unsigned(bits: u8, least: u128, most: u128) -> Self {
        Self::full(bits).intersection(Self { least, most, ..Self::full(bits) })
    }

    pub fn signed(bits: u8, lowest: i128, highest: i128) -> Self {
        Self::full(bits).intersection(Self { lowest, highest, ..Self::full(bits) })
    }

    /// The numbers from `start` to `span` further on, going round at the width's end. No span means too long a one.
    pub fn arc(bits: u8, start: u128, span: Option<u128>) -> Self {
        let (mut range, (least, lowest)) = (Self::full(bits), (start & mask(bits), sign_extend(start, bits)));
        let Some(span) = span else { return range };
        if let Some(most) = least.checked_add(span).filter(|&most| most <= range.most) {
            (range.least, range.most) = (least, most);
        }
        if let Some(highest) = lowest.checked_add_unsigned(span).filter(|&highest| highest <= range.highest) {
            (range.lowest, range.highest) = (lowest, highest);
        }
        range.tightened().unwrap_or(range)
    }

    /// The start and the span of the shorter arc that covers it.
    pub fn as_arc(self) -> (u128, u128) {
        let (span, signed_span) = (self.most - self.least, self.highest.abs_diff(self.lowest));
        if span <= signed_span { (self.least, span) } else { (self.lowest as u128 & mask(self.bits), signed_span) }
    }

    pub fn with_ones(self, ones: u128) -> Self {
        if self.ones & !ones == 0 { self } else { Self { ones: self.ones & ones, ..self }.tightened().unwrap_or(self) }
    }

    pub fn number(self) -> Option<u128> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn fits(self, bits: u8) -> bool {
        self.most <= mask(bits)
    }

    pub fn fits_signed(self, bits: u8) -> bool {
        [self.lowest, self.highest].iter().all(|end| matches!(end >> (bits - 1), 0 | -1))
    }

    pub fn is_natural(self) -> bool {
        self.lowest >= 0
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            ones: self.ones | other.ones,
            ..self
        }
    }

    /// An empty intersection means that the code cannot run, and then any range is right.
    pub fn intersection(self, other: Self) -> Self {
        let both = Self {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
            lowest: self.lowest.max(other.lowest),
            highest: self.highest.min(other.highest),
            ones: self.ones & other.ones,
            ..self
        };
        if both == self { self } else { both.tightened().unwrap_or(self) }
    }

    /// The union, but each limit that would move goes all the way.
    pub fn widened(self, other: Self) -> Self {
        let (full, all) = (Self::full(self.bits), self.ones | other.ones);
        Self {
            least: if other.least < self.least { 0 } else { self.least },
            most: if other.most > self.most { full.most } else { self.most },
            lowest: if other.lowest < self.lowest { full.lowest } else { self.lowest },
            highest: if other.highest > self.highest { full.highest } else { self.highest },
            ones: if all == self.ones { all } else { full.ones & (all | all.wrapping_neg()) },
            ..self
        }
    }

    /// Lets each limit narrow the others. The two orders agree on the natural numbers, and on the negative ones.
    fn tightened(self) -> Option<Self> {
        let (all, most) =
            (mask(self.bits), self.most.min(self.ones) & u128::MAX.unbounded_shl(self.ones.trailing_zeros()));
        let part = |exists: bool, lowest: i128, highest: i128| {
            Some((self.least.max(lowest as u128 & all), most.min(highest as u128 & all)))
                .filter(|it| exists && it.0 <= it.1)
        };
        let natural = part(self.highest >= 0, self.lowest.max(0), self.highest);
        let negative = part(self.lowest < 0, self.lowest, self.highest.min(-1));
        let (first, last) = (natural.or(negative)?, negative.or(natural)?);
        let ones = if first.0 == last.1 { last.1 } else { self.ones & mask(128 - last.1.leading_zeros() as u8) };
        let [lowest, highest] = [last.0, first.1].map(|end| sign_extend(end, self.bits));
        Some(Self { least: first.0, most: last.1, lowest, highest, ones, ..self })
    }

    /// The part of this range in which `self condition other` can hold.
    pub fn given(self, condition: Condition, other: Self) -> Self {
        use Condition::*;
        self.intersection(match condition {
            Equal => other,
            NotEqual => {
                let excluded = other.number().map(|number| (number, sign_extend(number, self.bits)));
                let Some((number, signed)) = excluded.filter(|_| self.least < self.most) else { return self };
                Self {
                    least: self.least + u128::from(self.least == number),
                    most: self.most - u128::from(self.most == number),
                    lowest: self.lowest + i128::from(self.lowest == signed),
                    highest: self.highest - i128::from(self.highest == signed),
                    ..self
                }
            }
            Below => Self { most: other.most.saturating_sub(1), ..self },
            BelowOrEqual => Self { most: other.most, ..self },
            Above => Self { least: other.least.saturating_add(1), ..self },
            AboveOrEqual => Self { least: other.least, ..self },
            Less => Self { highest: other.highest.saturating_sub(1), ..self },
            LessOrEqual => Self { highest: other.highest, ..self },
            Greater => Self { lowest: other.lowest.saturating_add(1), ..self },
            GreaterOrEqual => Self { lowest: other.lowest, ..self },
        })
    }

    /// Whether `self condition other` holds for all their numbers.
    pub fn always(self, condition: Condition, other: Self) -> bool {
        use Condition::*;
        match condition {
            Equal => self.number().is_some() && self.number() == other.number(),
            NotEqual => {
                [Below, Above, Less, Greater].iter().any(|&order| self.always(order, other))
                    || other.number().is_some_and(|number| number & !self.ones != 0)
            }
            Below => self.most < other.least,
            BelowOrEqual => self.most <= other.least,
            Less => self.highest < other.lowest,
            LessOrEqual => self.highest <= other.lowest,
            _ => other.always(condition.swapped(), self),
        }
    }

    pub fn contains(self, number: u128) -> bool {
        (self.least..=self.most).contains(&number)
            && (self.lowest..=self.highest).contains(&sign_extend(number, self.bits))
            && number & !self.ones == 0
    }
}
