//! Gives statements their addresses and bytes.
//!
//! Every instruction starts in its shortest form. Each round encodes everything against the addresses of the round
//! before, and lengthens what does not reach. Forms never shrink, so the rounds end.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::expression::Evaluated;
use crate::{Error, Expr, Instruction, Item, Name, Statement};

const MAX_ROUNDS: usize = 200;
/// The 68000's whole address space.
const MAX_SIZE: i64 = 1 << 24;

/// A finished stretch of memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembled {
    pub bytes: Vec<u8>,
    /// The value of every label and constant.
    pub symbols: BTreeMap<String, u32>,
    /// The offsets, in rising order, of the 32-bit addresses that move with the program.
    pub relocations: Vec<u32>,
}

/// Why an instruction was not encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This form cannot hold the operand, and there is a longer one.
    TooShort,
    /// No form can.
    Invalid(String),
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self::Invalid(cause.into())
    }
}

/// Where an instruction writes its bytes.
pub struct Encoder<'a> {
    symbols: &'a HashMap<Name, Evaluated>,
    here: u32,
    start: usize,
    big_endian: bool,
    lenient: bool,
    bytes: Vec<u8>,
    relocations: Vec<u32>,
}

impl Encoder<'_> {
    /// The address of the next byte.
    pub(crate) fn address(&self) -> i64 {
        i64::from(self.here) + (self.bytes.len() - self.start) as i64
    }

    pub(crate) fn evaluate(&self, expression: &Expr) -> Result<Evaluated, Fault> {
        Ok(expression.evaluate(self.here, &|name| self.symbols.get(name).copied())?)
    }

    pub(crate) fn number(&self, expression: &Expr) -> Result<i64, Fault> {
        Ok(self.evaluate(expression)?.number)
    }

    pub(crate) fn within(&self, expression: &Expr, range: std::ops::RangeInclusive<i64>) -> Result<i64, Fault> {
        let number = self.number(expression)?;
        if range.contains(&number) {
            return Ok(number);
        }
        Err(format!("{number} is not between {} and {}", range.start(), range.end()).into())
    }

    pub(crate) fn put(&mut self, width: u8, number: i64) {
        let width = usize::from(width);
        if self.big_endian {
            self.bytes.extend(&number.to_be_bytes()[8 - width..]);
        } else {
            self.bytes.extend(&number.to_le_bytes()[..width]);
        }
    }

    /// Writes a signed or unsigned number, and notes it if it needs relocation.
    pub(crate) fn put_expression(&mut self, width: u8, expression: &Expr) -> Result<(), Fault> {
        let limit = if self.lenient { i64::MAX } else { 1 << (8 * width) };
        let number = self.within(expression, -limit..=limit - 1)?;
        if width == 4 && self.evaluate(expression)?.movable {
            self.relocations.push(self.bytes.len() as u32);
        }
        self.put(width, number);
        Ok(())
    }

    fn pad(&mut self, count: i64, value: u8) -> Result<(), Fault> {
        if count < 0 || count.saturating_add(self.bytes.len() as i64) > MAX_SIZE {
            return Err(format!("cannot pad by {count} bytes").into());
        }
        self.bytes.resize(self.bytes.len() + count as usize, value);
        Ok(())
    }

    fn item<I: Instruction>(&mut self, item: &Item<I>, form: u8, origin: u32) -> Result<(), Fault> {
        // Padding goes by this round's addresses, so that it absorbs growth before it at once.
        let address = i64::from(origin) + self.bytes.len() as i64;
        match item {
            Item::Label(_) => Ok(()),
            Item::Define(_, value) => self.evaluate(value).map(drop),
            Item::Instruction(instruction) => instruction.encode(form, self),
            Item::Bytes(bytes) => {
                self.bytes.extend(bytes);
                Ok(())
            }
            Item::Number(width, value) => self.put_expression(*width, value),
            Item::Fill { count, value } => self.pad(self.number(count)?, self.within(value, -128..=255)? as u8),
            Item::Align(boundary) => self.pad((-address).rem_euclid(self.within(boundary, 1..=MAX_SIZE)?), 0),
            Item::Origin(target) => match self.within(target, 0..=u32::MAX.into())? - address {
                gap @ 0.. => self.pad(gap, 0),
                gap => Err(format!("the code before it is {} bytes too long", -gap).into()),
            },
        }
    }
}

/// Encodes statements for a stretch of memory that starts at `origin`.
pub fn lay_out<I: Instruction>(statements: &[Statement<I>], origin: u32) -> Result<Assembled, Error> {
    settle(statements, origin, false)
}

/// The same, but a number that is too large for its field is cut to fit. This tells the size of a program that is too
/// large for its address space.
pub fn measure<I: Instruction>(statements: &[Statement<I>], origin: u32) -> Result<Assembled, Error> {
    settle(statements, origin, true)
}

fn settle<I: Instruction>(statements: &[Statement<I>], origin: u32, lenient: bool) -> Result<Assembled, Error> {
    let mut defined = HashSet::new();
    for statement in statements {
        if let Some(name) = statement.item.defines().filter(|name| !defined.insert(*name)) {
            return Err(statement.error(format!("`{name}` is defined twice")));
        }
    }
    let mut forms = vec![0; statements.len()];
    let mut addresses = vec![origin; statements.len()];
    for _ in 0..MAX_ROUNDS {
        let symbols = symbol_values(statements, &addresses);
        let (bytes, relocations) = (Vec::new(), Vec::new());
        let mut out =
            Encoder { symbols: &symbols, here: 0, start: 0, big_endian: I::BIG_ENDIAN, lenient, bytes, relocations };
        let (mut moved, mut first_error) = (false, None);
        for ((statement, form), address) in statements.iter().zip(&mut forms).zip(&mut addresses) {
            (out.here, out.start) = (*address, out.bytes.len());
            *address = origin.wrapping_add(out.start as u32);
            moved |= *address != out.here;
            let relocations = out.relocations.len();
            while let Err(fault) = out.item(&statement.item, *form, origin) {
                out.bytes.truncate(out.start);
                out.relocations.truncate(relocations);
                match fault {
                    Fault::TooShort => *form += 1,
                    // Addresses may not be final yet, so an error counts only once nothing moves.
                    Fault::Invalid(cause) => {
                        first_error.get_or_insert_with(|| statement.error(cause));
                        break;
                    }
                }
            }
        }
        if !moved {
            let symbols = symbols.iter().map(|(name, value)| (name.to_string(), value.number as u32)).collect();
            return first_error.map_or(Ok(Assembled { bytes: out.bytes, symbols, relocations: out.relocations }), Err);
        }
    }
    Err(Error { place: "the program".into(), cause: "its size depends on its own addresses, and never settles".into() })
}

fn symbol_values<I>(statements: &[Statement<I>], addresses: &[u32]) -> HashMap<Name, Evaluated> {
    let mut symbols = HashMap::new();
    let mut pending = Vec::new();
    for (statement, &address) in statements.iter().zip(addresses) {
        match &statement.item {
            Item::Label(name) => {
                symbols.insert(name.clone(), Evaluated { number: address.into(), movable: true });
            }
            Item::Define(name, value) => pending.push((name, value, address)),
            _ => {}
        }
    }
    // Constants may name later constants.
    loop {
        let before = pending.len();
        pending.retain(|&(name, value, here)| match value.evaluate(here, &|name| symbols.get(name).copied()) {
            Ok(value) => symbols.insert(name.clone(), value).is_some(),
            Err(_) => true,
        });
        if pending.len() == before {
            return symbols;
        }
    }
}
