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

/// Where a linker puts the sections of a program, once it knows their sizes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// The address of each section.
    pub starts: Vec<u32>,
    /// Addresses that the linker defines.
    pub symbols: Vec<(Name, u32)>,
}

/// A program of several sections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    pub sections: Vec<Stretch>,
    /// The value of every label and constant.
    pub symbols: BTreeMap<String, u32>,
    /// The first statement that could not be encoded. The sizes are still near the truth, so a linker can tell when
    /// the cause is that the program does not fit.
    pub error: Option<Error>,
}

/// An assembled section.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    pub start: u32,
    pub bytes: Vec<u8>,
    /// The address of each statement.
    pub addresses: Vec<u32>,
    pub relocations: Vec<Relocation>,
}

/// A 32-bit address that moves with the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where it is in its section.
    pub offset: u32,
    /// The first symbol in its expression.
    pub symbol: Option<Name>,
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
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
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
        let value = self.evaluate(expression);
        if width == 4 && value.as_ref().is_ok_and(|value| value.movable) {
            let mut symbol = None;
            expression.visit_symbols(&mut |name| _ = symbol.get_or_insert_with(|| name.clone()));
            self.relocations.push(Relocation { offset: self.bytes.len() as u32, symbol });
        }
        // A number that does not fit still takes its room.
        self.put(width, value.as_ref().map_or(0, |value| value.number));
        let limit = 1 << (8 * width);
        if (-limit..limit).contains(&value?.number) {
            Ok(())
        } else {
            self.within(expression, -limit..=limit - 1).map(drop)
        }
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
    let (assembled, error) = single_section(statements, origin)?;
    error.map_or(Ok(assembled), Err)
}

/// The same, but what cannot be encoded is no error. This tells the size of a program that is too large for its address
/// space.
pub fn measure<I: Instruction>(statements: &[Statement<I>], origin: u32) -> Result<Assembled, Error> {
    Ok(single_section(statements, origin)?.0)
}

fn single_section<I: Instruction>(
    statements: &[Statement<I>],
    origin: u32,
) -> Result<(Assembled, Option<Error>), Error> {
    let Linked { mut sections, symbols, error } =
        link(&[statements], |_| Placement { starts: vec![origin], symbols: Vec::new() })?;
    let Stretch { bytes, relocations, .. } = sections.remove(0);
    let relocations = relocations.iter().map(|relocation| relocation.offset).collect();
    Ok((Assembled { bytes, symbols, relocations }, error))
}

/// Encodes sections that may name each other's symbols. In each round, `place` gets their sizes so far.
pub fn link<I: Instruction>(
    sections: &[&[Statement<I>]],
    mut place: impl FnMut(&[u32]) -> Placement,
) -> Result<Linked, Error> {
    let mut defined = HashSet::new();
    for statement in sections.iter().copied().flatten() {
        if let Some(name) = statement.item.defines().filter(|name| !defined.insert(*name)) {
            return Err(statement.error(format!("`{name}` is defined twice")));
        }
    }
    let mut placement = place(&vec![0; sections.len()]);
    let mut forms: Vec<Vec<u8>> = sections.iter().map(|section| vec![0; section.len()]).collect();
    let unencoded = |(section, &start): (&&[Statement<I>], &u32)| Stretch {
        start,
        addresses: vec![start; section.len()],
        ..Stretch::default()
    };
    let mut stretches: Vec<Stretch> = sections.iter().zip(&placement.starts).map(unencoded).collect();
    for _ in 0..MAX_ROUNDS {
        let symbols = symbol_values(sections, &stretches, &placement);
        let (mut moved, mut error) = (false, None);
        for ((section, stretch), forms) in sections.iter().zip(&mut stretches).zip(&mut forms) {
            moved |= encode(section, stretch, forms, &symbols, &mut error);
        }
        let next = place(&stretches.iter().map(|stretch| stretch.bytes.len() as u32).collect::<Vec<_>>());
        // Addresses may not be final before, so an error counts only once nothing moves.
        if !moved && next == placement {
            let symbols = symbols.iter().map(|(name, value)| (name.to_string(), value.number as u32)).collect();
            return Ok(Linked { sections: stretches, symbols, error });
        }
        for (stretch, &start) in stretches.iter_mut().zip(&next.starts) {
            let distance = start.wrapping_sub(std::mem::replace(&mut stretch.start, start));
            stretch.addresses.iter_mut().for_each(|address| *address = address.wrapping_add(distance));
        }
        placement = next;
    }
    Err(Error { place: "the program".into(), cause: "its size depends on its own addresses, and never settles".into() })
}

/// One round over a section. Returns whether a statement has moved.
fn encode<I: Instruction>(
    statements: &[Statement<I>],
    stretch: &mut Stretch,
    forms: &mut [u8],
    symbols: &HashMap<Name, Evaluated>,
    first_error: &mut Option<Error>,
) -> bool {
    let (bytes, relocations, mut moved) = (Vec::new(), Vec::new(), false);
    let mut out = Encoder { symbols, here: 0, start: 0, big_endian: I::BIG_ENDIAN, bytes, relocations };
    for ((statement, form), address) in statements.iter().zip(forms).zip(&mut stretch.addresses) {
        (out.here, out.start) = (*address, out.bytes.len());
        *address = stretch.start.wrapping_add(out.start as u32);
        moved |= *address != out.here;
        let relocations = out.relocations.len();
        while let Err(fault) = out.item(&statement.item, *form, stretch.start) {
            if let Fault::Invalid(cause) = fault {
                first_error.get_or_insert_with(|| statement.error(cause));
                break;
            }
            out.bytes.truncate(out.start);
            out.relocations.truncate(relocations);
            *form += 1;
        }
    }
    (stretch.bytes, stretch.relocations) = (out.bytes, out.relocations);
    moved
}

fn symbol_values<I>(
    sections: &[&[Statement<I>]],
    stretches: &[Stretch],
    placement: &Placement,
) -> HashMap<Name, Evaluated> {
    let movable = |address: u32| Evaluated { number: address.into(), movable: true };
    let mut symbols: HashMap<_, _> =
        placement.symbols.iter().map(|(name, address)| (name.clone(), movable(*address))).collect();
    let mut pending = Vec::new();
    let addresses = stretches.iter().flat_map(|stretch| &stretch.addresses);
    for (statement, &address) in sections.iter().copied().flatten().zip(addresses) {
        match &statement.item {
            Item::Label(name) => {
                symbols.insert(name.clone(), movable(address));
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
