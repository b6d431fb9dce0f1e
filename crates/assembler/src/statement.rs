//! What a program is made of: labels, instructions and data.

use std::fmt;

use crate::{Error, Expr, Instruction, Name};

/// An [`Item`] and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<I> {
    pub item: Item<I>,
    /// `None` for what the compiler made.
    pub place: Option<Place>,
}

/// A line of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Name,
    pub line: usize,
}

/// One thing to assemble.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item<I> {
    Label(Name),
    Define(Name, Expr),
    Instruction(I),
    Bytes(Vec<u8>),
    /// A number that is this many bytes wide.
    Number(u8, Expr),
    Fill {
        count: Expr,
        value: Expr,
    },
    Align(Expr),
    /// Padding up to an address.
    Origin(Expr),
}

impl<I> From<Item<I>> for Statement<I> {
    fn from(item: Item<I>) -> Self {
        Self { item, place: None }
    }
}

impl<I: Instruction> Statement<I> {
    pub(crate) fn error(&self, cause: String) -> Error {
        let place = match &self.place {
            Some(Place { source, line }) => format!("{source}:{line}"),
            None => format!("`{}`", self.item.to_string().trim()),
        };
        Error { place, cause }
    }
}

impl<I: Instruction> Item<I> {
    /// The symbol that this item gives a value.
    pub fn defines(&self) -> Option<&Name> {
        match self {
            Self::Label(name) | Self::Define(name, _) => Some(name),
            _ => None,
        }
    }

    /// Calls `visit` with each symbol that this item uses.
    pub fn visit_symbols(&self, visit: &mut impl FnMut(&Name)) {
        let expressions = match self {
            Self::Label(_) | Self::Bytes(_) => vec![],
            Self::Define(_, value) | Self::Number(_, value) | Self::Align(value) | Self::Origin(value) => vec![value],
            Self::Fill { count, value } => vec![count, value],
            Self::Instruction(instruction) => instruction.expressions(),
        };
        expressions.iter().for_each(|expression| expression.visit_symbols(visit));
    }
}

impl<I: Instruction> fmt::Display for Item<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Label(name) => write!(f, "{name}:"),
            Self::Define(name, value) => write!(f, "{name} = {value}"),
            Self::Instruction(instruction) => write!(f, "    {instruction}"),
            Self::Bytes(bytes) => {
                let row = |row: &[u8]| row.iter().map(|byte| format!("${byte:02x}")).collect::<Vec<_>>().join(",");
                let rows: Vec<_> = bytes.chunks(24).map(|bytes| format!("    .byte {}", row(bytes))).collect();
                f.write_str(&rows.join("\n"))
            }
            Self::Number(1, value) => write!(f, "    .byte {value}"),
            Self::Number(2, value) => write!(f, "    .word {value}"),
            Self::Number(_, value) => write!(f, "    .long {value}"),
            Self::Fill { count, value } => write!(f, "    .fill {count},{value}"),
            Self::Align(boundary) => write!(f, "    .align {boundary}"),
            Self::Origin(address) => write!(f, "    .org {address}"),
        }
    }
}
