//! Motorola syntax, in both directions.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use super::{Condition, M68000, Mnemonic, Operand, PLAIN_MNEMONICS, Register, Size};
use crate::{Cursor, Expr};

static MNEMONICS: LazyLock<HashMap<String, Mnemonic>> = LazyLock::new(|| {
    use Mnemonic::*;
    let mut table: HashMap<_, _> = PLAIN_MNEMONICS.iter().map(|&mnemonic| (mnemonic.to_string(), mnemonic)).collect();
    let conditions = Condition::ALL.map(|condition| (lower(condition), condition));
    for (name, condition) in conditions.into_iter().chain([("hs".into(), Condition::Cc), ("lo".into(), Condition::Cs)])
    {
        table.insert(format!("db{name}"), DecrementAndBranch(condition));
        table.insert(format!("s{name}"), Set(condition));
        if !matches!(condition, Condition::T | Condition::F) {
            table.insert(format!("b{name}"), Branch(condition));
        }
    }
    table.extend([Add, Sub, Cmp, And, Or, Eor].map(|mnemonic| (format!("{mnemonic}i"), mnemonic)));
    table.extend([Add, Sub, Cmp, Move].map(|mnemonic| (format!("{mnemonic}a"), mnemonic)));
    table.insert("dbra".into(), DecrementAndBranch(Condition::F));
    table
});

fn lower(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_ascii_lowercase()
}

pub(super) fn parse(word: &str, cursor: &mut Cursor) -> Result<M68000, String> {
    let mnemonic = *MNEMONICS.get(word).ok_or_else(|| format!("unknown instruction `{word}`"))?;
    Ok(M68000 { mnemonic, size: size(cursor), operands: cursor.list(operand)? })
}

fn size(cursor: &mut Cursor) -> Option<Size> {
    cursor.suffix().map(|letter| match letter {
        'w' => Size::Word,
        'l' => Size::Long,
        _ => Size::Byte,
    })
}

fn register(cursor: &mut Cursor) -> Option<Register> {
    cursor.attempt(|cursor| match cursor.word()?.to_ascii_lowercase().as_bytes() {
        b"sp" => Some(Register::SP),
        [b'd', digit @ b'0'..=b'7'] => Some(Register(digit - b'0')),
        [b'a', digit @ b'0'..=b'7'] => Some(Register(digit - b'0' + 8)),
        _ => None,
    })
}

fn operand(cursor: &mut Cursor) -> Result<Operand, String> {
    if cursor.eat("#") {
        return Ok(Operand::Immediate(cursor.expression()?));
    }
    for (name, operand) in [("sr", Operand::Sr), ("ccr", Operand::Ccr), ("usp", Operand::Usp)] {
        if cursor.keyword(name) {
            return Ok(operand);
        }
    }
    if let Some(first) = register(cursor) {
        return register_list(first, cursor);
    }
    let decrement = |cursor: &mut Cursor| cursor.eat("-(").then(|| register(cursor))?.filter(|_| cursor.eat(")"));
    if let Some(base) = cursor.attempt(decrement) {
        return Ok(Operand::PreDecrement(base));
    }
    if let Some(operand) = cursor.attempt(|cursor| based(None, cursor)) {
        return Ok(operand);
    }
    let address = cursor.expression()?;
    Ok(match cursor.attempt(|cursor| based(Some(address.clone()), cursor)) {
        Some(operand) => operand,
        None if size(cursor) == Some(Size::Long) => Operand::AbsoluteLong(address),
        None => Operand::Absolute(address),
    })
}

/// The bracketed part of `offset(base,index.size)`.
fn based(offset: Option<Expr>, cursor: &mut Cursor) -> Option<Operand> {
    cursor.expect("(").ok()?;
    let base = if cursor.keyword("pc") { None } else { Some(register(cursor)?) };
    let index = if cursor.eat(",") { Some((register(cursor)?, size(cursor).unwrap_or(Size::Word))) } else { None };
    cursor.expect(")").ok()?;
    Some(match (offset, base, index) {
        (None, Some(base), None) if cursor.eat("+") => Operand::PostIncrement(base),
        (None, Some(base), None) => Operand::Indirect(base),
        (Some(offset), Some(base), None) => Operand::Displaced(offset, base),
        (offset, Some(base), Some((index, size))) => Operand::Indexed(offset.unwrap_or(0.into()), base, index, size),
        (target, None, None) => Operand::Relative(target?),
        (target, None, Some((index, size))) => Operand::RelativeIndexed(target?, index, size),
    })
}

fn register_list(first: Register, cursor: &mut Cursor) -> Result<Operand, String> {
    let (mut mask, mut last) = (1_u16 << first.0, first);
    loop {
        let range = cursor.eat("-");
        if !range && !cursor.eat("/") {
            return Ok(if mask.count_ones() == 1 { Operand::Register(first) } else { Operand::List(mask) });
        }
        let next = register(cursor).ok_or("expected a register")?;
        mask = (if range { last.0 } else { next.0 }..=next.0).fold(mask, |mask, number| mask | 1 << number);
        last = next;
    }
}

impl fmt::Display for Mnemonic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Branch(condition) => write!(f, "b{}", lower(condition)),
            Self::DecrementAndBranch(Condition::F) => f.write_str("dbra"),
            Self::DecrementAndBranch(condition) => write!(f, "db{}", lower(condition)),
            Self::Set(condition) => write!(f, "s{}", lower(condition)),
            plain => f.write_str(&lower(plain)),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str([".b", ".w", ".l"][*self as usize])
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            15 => f.write_str("sp"),
            number @ 8.. => write!(f, "a{}", number - 8),
            number => write!(f, "d{number}"),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Register(register) => write!(f, "{register}"),
            Self::Indirect(base) => write!(f, "({base})"),
            Self::PostIncrement(base) => write!(f, "({base})+"),
            Self::PreDecrement(base) => write!(f, "-({base})"),
            Self::Displaced(offset, base) => write!(f, "{offset}({base})"),
            Self::Indexed(offset, base, index, size) => write!(f, "{offset}({base},{index}{size})"),
            Self::Absolute(address) => write!(f, "{address}"),
            Self::AbsoluteLong(address) => write!(f, "({address}).l"),
            Self::Relative(target) => write!(f, "{target}(pc)"),
            Self::RelativeIndexed(target, index, size) => write!(f, "{target}(pc,{index}{size})"),
            Self::Immediate(value) => write!(f, "#{value}"),
            Self::List(mask) => {
                let names: Vec<_> = (0..16).filter(|n| mask >> n & 1 == 1).map(|n| Register(n).to_string()).collect();
                f.write_str(&names.join("/"))
            }
            Self::Sr | Self::Ccr | Self::Usp => f.write_str(&lower(self)),
        }
    }
}

impl fmt::Display for M68000 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.mnemonic)?;
        if let Some(size) = self.size {
            write!(f, "{size}")?;
        }
        for (position, operand) in self.operands.iter().enumerate() {
            write!(f, "{}{operand}", if position == 0 { ' ' } else { ',' })?;
        }
        Ok(())
    }
}
