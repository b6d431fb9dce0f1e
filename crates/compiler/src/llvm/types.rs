//! LLVM's types, and their layout in memory.

use std::collections::HashMap;
use std::rc::Rc;

use super::Result;
use super::tokens::{Token, Tokens};
use crate::Target;

/// How deeply types and constants may nest.
pub const MAX_DEPTH: usize = 100;
/// The 68000's address space, which no type can exceed.
pub const MAX_SIZE: u64 = 1 << 24;
/// How many scalars a value may have. Larger aggregates live in memory in any real program.
const MAX_SCALARS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer, pointer or float of this many bits.
    Scalar(u8),
    /// An integer of 129 to 256 bits.
    Wide(u32),
    Array(u32, Rc<Type>),
    /// Each field with its offset. `void` is a struct without fields.
    Struct(Rc<[(u32, Type)]>),
}

/// The width of the IR value that holds a scalar. Unused high bits are zero.
pub fn container(bits: u8) -> u8 {
    bits.next_power_of_two().max(8)
}

impl Type {
    pub fn bits(&self) -> Result<u8> {
        if let Kind::Scalar(bits) = self.kind { Ok(bits) } else { Err("an aggregate where a number belongs".into()) }
    }

    /// The offset and type of a field or element.
    pub fn member(&self, index: u32) -> Result<(u32, Type)> {
        match &self.kind {
            Kind::Array(count, element) if index < *count => Ok((index * element.size, Type::clone(element))),
            Kind::Struct(fields) if (index as usize) < fields.len() => Ok(fields[index as usize].clone()),
            _ => Err(format!("there is no member {index}")),
        }
    }

    /// The offset and width of each scalar in the type.
    pub fn scalars(&self) -> Result<Vec<(u32, u8)>> {
        let (mut scalars, mut pending) = (Vec::new(), vec![(0, self)]);
        while let Some((at, next)) = pending.pop() {
            match &next.kind {
                _ if next.size == 0 => {}
                Kind::Scalar(bits) => scalars.push((at, *bits)),
                Kind::Wide(_) => scalars.extend([(at, 128), (at + 16, 128)]),
                Kind::Array(count, element) => {
                    let count = (*count).min(MAX_SCALARS as u32 + 1);
                    pending.extend((0..count).rev().map(|index| (at + index * element.size, &**element)));
                }
                Kind::Struct(fields) => pending.extend(fields.iter().rev().map(|(offset, field)| (at + offset, field))),
            }
            if scalars.len() > MAX_SCALARS {
                return Err(format!("a value of more than {MAX_SCALARS} scalars"));
            }
        }
        Ok(scalars)
    }

    pub fn containers(&self) -> Result<Vec<u8>> {
        Ok(self.scalars()?.into_iter().map(|(_, bits)| container(bits)).collect())
    }
}

/// Reads types.
pub struct Types<'a> {
    pub target: Target,
    definitions: HashMap<&'a str, Tokens<'a>>,
    resolved: HashMap<&'a str, Type>,
}

impl<'a> Types<'a> {
    pub fn new(target: Target) -> Self {
        Self { target, definitions: HashMap::new(), resolved: HashMap::new() }
    }

    pub fn define(&mut self, name: &'a str, definition: Tokens<'a>) {
        self.definitions.insert(name, definition);
    }

    pub fn read(&mut self, tokens: &mut Tokens<'a>) -> Result<Type> {
        tokens.skip_attributes();
        self.nested(tokens, 0)
    }

    pub fn pointer(&self) -> Type {
        self.scalar(self.target.pointer_bits(), false)
    }

    fn nested(&mut self, tokens: &mut Tokens<'a>, depth: usize) -> Result<Type> {
        if depth > MAX_DEPTH {
            return Err(format!("a type nested more than {MAX_DEPTH} deep"));
        }
        match tokens.take() {
            Token::Word("ptr") => {
                if tokens.eat_word("addrspace") {
                    tokens.skip_group();
                }
                Ok(self.pointer())
            }
            Token::Word("float") => Ok(self.scalar(32, true)),
            Token::Word("double") => Ok(self.scalar(64, true)),
            Token::Word("void") => Ok(Type { kind: Kind::Struct([].into()), size: 0, align: 1 }),
            // A byte type, such as `b8`, is an integer that may hold a part of a pointer.
            Token::Word(word) => match word.strip_prefix(['i', 'b']).and_then(|bits| bits.parse().ok()) {
                Some(bits @ 1..=128) => Ok(self.scalar(bits as u8, false)),
                Some(bits @ 129..=256) => Ok(Type { kind: Kind::Wide(bits), size: 32, align: 1 }),
                _ => Err(format!("the type `{word}`")),
            },
            Token::Local(name) => {
                if !self.resolved.contains_key(name) {
                    let mut definition = *self.definitions.get(name).ok_or_else(|| format!("the type `%{name}`"))?;
                    let resolved = self.nested(&mut definition, depth + 1)?;
                    self.resolved.insert(name, resolved);
                }
                Ok(self.resolved[name].clone())
            }
            Token::Mark(b'[') => {
                let count = tokens.number()?;
                tokens.eat_word("x");
                let element = self.nested(tokens, depth + 1)?;
                tokens.expect(b']')?;
                let size = checked_size(u64::from(count) * u64::from(element.size))?;
                Ok(Type { size, align: element.align, kind: Kind::Array(count, Rc::new(element)) })
            }
            Token::Mark(b'{') => self.fields(tokens, false, depth),
            Token::Mark(b'<') if tokens.eat(b'{') => {
                let packed = self.fields(tokens, true, depth)?;
                tokens.expect(b'>').map(|()| packed)
            }
            Token::Mark(b'<') => Err("a SIMD vector".into()),
            other => Err(format!("{other:?} as a type")),
        }
    }

    fn fields(&mut self, tokens: &mut Tokens<'a>, packed: bool, depth: usize) -> Result<Type> {
        let (mut fields, mut size, mut align) = (Vec::new(), 0_u32, 1);
        while !tokens.eat(b'}') {
            let field = self.nested(tokens, depth + 1)?;
            if !packed {
                size = size.next_multiple_of(field.align);
                align = align.max(field.align);
            }
            let end = checked_size(u64::from(size) + u64::from(field.size))?;
            fields.push((size, field));
            size = end;
            tokens.eat(b',');
        }
        Ok(Type { kind: Kind::Struct(fields.into()), size: size.next_multiple_of(align), align })
    }

    /// Alignments are those of the targets' data layout strings, with LLVM's defaults for what they leave out.
    fn scalar(&self, bits: u8, float: bool) -> Type {
        let bytes = u32::from(bits.div_ceil(8));
        let align = match (self.target, bits) {
            (Target::C64, _) | (_, ..=8) => 1,
            _ if float => bytes,
            (_, ..=32) => 2,
            _ => 4,
        };
        Type { kind: Kind::Scalar(bits), size: bytes.next_multiple_of(align), align }
    }
}

fn checked_size(size: u64) -> Result<u32> {
    if size <= MAX_SIZE { Ok(size as u32) } else { Err(format!("a value of {size} bytes, too large for the machine")) }
}
