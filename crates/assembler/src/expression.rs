//! Expressions over numbers and symbols.

use std::fmt;

use crate::Name;

/// A number that may depend on where things end up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(i64),
    Symbol(Name),
    /// The address of the statement.
    Here,
    LowByte(Box<Expr>),
    HighByte(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// A binary operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Each operator with its spelling and how tightly it binds.
pub(crate) const OPERATORS: [(Operator, &str, u8); 9] = [
    (Operator::Or, "|", 1),
    (Operator::Xor, "^", 2),
    (Operator::And, "&", 3),
    (Operator::ShiftLeft, "<<", 4),
    (Operator::ShiftRight, ">>", 4),
    (Operator::Add, "+", 5),
    (Operator::Subtract, "-", 5),
    (Operator::Multiply, "*", 6),
    (Operator::Divide, "/", 6),
];

/// An expression's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Evaluated {
    pub number: i64,
    /// Whether the number moves with the program, as a label does and the distance between two does not.
    pub movable: bool,
}

impl Expr {
    /// The value of a symbol.
    pub fn symbol(name: impl Into<Name>) -> Self {
        Self::Symbol(name.into())
    }

    /// Two expressions joined by an operator.
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    /// This value and a fixed offset.
    pub fn plus(self, offset: i64) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.wrapping_add(offset)),
            _ if offset == 0 => self,
            _ if offset < 0 => self.binary(Operator::Subtract, Self::Number(offset.wrapping_neg())),
            _ => self.binary(Operator::Add, Self::Number(offset)),
        }
    }

    /// Calls `visit` with each symbol that the expression names.
    pub fn visit_symbols(&self, visit: &mut impl FnMut(&Name)) {
        match self {
            Self::Number(_) | Self::Here => {}
            Self::Symbol(name) => visit(name),
            Self::LowByte(inner) | Self::HighByte(inner) => inner.visit_symbols(visit),
            Self::Binary(_, left, right) => {
                left.visit_symbols(visit);
                right.visit_symbols(visit);
            }
        }
    }

    /// The value, if `lookup` knows each symbol and it does not depend on where the statement is.
    pub fn value(&self, lookup: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
        let value = self.evaluate(0, &|name| Some(Evaluated { number: lookup(name)?, movable: false })).ok()?;
        (!value.movable).then_some(value.number)
    }

    pub(crate) fn evaluate(&self, here: u32, lookup: &dyn Fn(&str) -> Option<Evaluated>) -> Result<Evaluated, String> {
        let fixed = |number| Evaluated { number, movable: false };
        Ok(match self {
            Self::Number(number) => fixed(*number),
            Self::Symbol(name) => lookup(name).ok_or_else(|| format!("`{name}` is not defined"))?,
            Self::Here => Evaluated { number: here.into(), movable: true },
            Self::LowByte(inner) => fixed(inner.evaluate(here, lookup)?.number & 0xff),
            Self::HighByte(inner) => fixed(inner.evaluate(here, lookup)?.number >> 8 & 0xff),
            Self::Binary(operator, left, right) => {
                let (left, right) = (left.evaluate(here, lookup)?, right.evaluate(here, lookup)?);
                let (a, b) = (left.number, right.number);
                let number = match operator {
                    Operator::Or => a | b,
                    Operator::Xor => a ^ b,
                    Operator::And => a & b,
                    Operator::ShiftLeft => a.wrapping_shl(b as u32),
                    Operator::ShiftRight => a.wrapping_shr(b as u32),
                    Operator::Add => a.wrapping_add(b),
                    Operator::Subtract => a.wrapping_sub(b),
                    Operator::Multiply => a.wrapping_mul(b),
                    Operator::Divide => a.checked_div(b).ok_or("division by zero")?,
                };
                let additive = matches!(operator, Operator::Add | Operator::Subtract);
                Evaluated { number, movable: additive && left.movable != right.movable }
            }
        })
    }
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nested = |inner: &Self| match inner {
            Self::Number(_) | Self::Symbol(_) | Self::Here => inner.to_string(),
            _ => format!("({inner})"),
        };
        match self {
            Self::Number(number @ 256..) => write!(f, "${number:x}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Symbol(name) => f.write_str(name),
            Self::Here => f.write_str("*"),
            Self::LowByte(inner) => write!(f, "<{}", nested(inner)),
            Self::HighByte(inner) => write!(f, ">{}", nested(inner)),
            Self::Binary(operator, left, right) => {
                write!(f, "{}{}{}", nested(left), OPERATORS[*operator as usize].1, nested(right))
            }
        }
    }
}
