//! The instructions that compute values or reach memory.

use super::Body;
use crate::ir::{Condition, Op, Operand, Promises};
use crate::llvm::constants::Step;
use crate::llvm::tokens::{Token, Tokens};
use crate::llvm::types::Kind;
use crate::llvm::{Reader, Result, alignment, floats, integers, memory, wide};

impl<'a> Body<'a> {
    pub(super) fn instruction(
        &mut self,
        reader: &mut Reader<'a>,
        opcode: &str,
        tokens: &mut Tokens<'a>,
    ) -> Result<Vec<Operand>> {
        let is_wide = |token: &Token| matches!(token, Token::Word(word) if word.strip_prefix('i').and_then(|bits| bits.parse::<u32>().ok()) > Some(128));
        // The operands of a constant expression are followed by the rest of its instruction.
        if self.depth == 0
            && !matches!(opcode, "select" | "freeze" | "call" | "extractvalue" | "insertvalue")
            && tokens.clone().line().0.iter().any(is_wide)
        {
            return self.wide(reader, opcode, tokens);
        }
        let scalar = match opcode {
            "call" => return self.call(reader, tokens),
            "load" | "store" | "atomicrmw" | "cmpxchg" => return self.access(reader, opcode, tokens),
            "extractvalue" | "insertvalue" => return self.member(reader, opcode, tokens),
            "fence" => return Ok(self.function.build(self.block).many(Op::Barrier, Vec::new(), &[])),
            "freeze" => {
                let settle = |scalar: Operand| if let Operand::Undefined(_) = scalar { scalar.like(0) } else { scalar };
                let scalars: Vec<Operand> = self.typed(reader, tokens)?.0.into_iter().map(settle).collect();
                self.frozen.extend(&scalars);
                return Ok(scalars);
            }
            "select" => {
                let (test, _) = self.scalar(reader, tokens)?;
                let (then, otherwise) = (self.typed(reader, tokens)?.0, self.typed(reader, tokens)?.0);
                let mut builder = self.function.build(self.block);
                return Ok(then.into_iter().zip(otherwise).map(|(a, b)| builder.select(test, a, b)).collect());
            }
            "alloca" => {
                let ty = reader.types.read(tokens)?;
                if matches!(tokens.0, [Token::Mark(b','), Token::Word(word), ..] if word.starts_with('i')) {
                    return Err("a local whose size is known only at run time".into());
                }
                self.slot(reader, ty.size, alignment(tokens.clone().line())?)
            }
            "getelementptr" => self.element_address(reader, tokens)?,
            "icmp" | "fcmp" => {
                let predicate = predicate(tokens)?;
                let (args, bits) = self.pair(reader, tokens)?;
                self.with(reader, |b, runtime| match opcode {
                    "icmp" => integers::compare(b, predicate, args, bits),
                    _ => floats::compare(b, runtime, predicate, args),
                })?
            }
            "fneg" => {
                let (value, _) = self.scalar(reader, tokens)?;
                floats::negate(&mut self.function.build(self.block), value)
            }
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                let (args, _) = self.pair(reader, tokens)?;
                self.with(reader, |b, runtime| floats::arithmetic(b, runtime, &opcode[1..], args))
            }
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "and" | "or" | "xor" | "shl" | "lshr"
            | "ashr" => {
                let (promises, (args, bits)) = (promises(*tokens), self.pair(reader, tokens)?);
                let b = &mut self.function.build(self.block);
                let result = integers::arithmetic(b, opcode, args, bits);
                if let Some(inst) = b.insts.last_mut().filter(|_| bits == result.bits()) {
                    inst.promises = promises;
                }
                result
            }
            // No spare bit is set, so the whole byte can be tested.
            "trunc" if matches!(tokens.0, [Token::Word("nuw"), Token::Word("i8"), _, _, Token::Word("i1"), ..]) => {
                let (byte, _) = self.scalar(reader, tokens)?;
                reader.types.read(tokens)?;
                self.function.build(self.block).compare(Condition::NotEqual, byte, byte.like(0))
            }
            "inttoptr" => {
                let ((value, from), to) = (self.scalar(reader, tokens)?, reader.types.read(tokens)?.bits()?);
                let b = &mut self.function.build(self.block);
                let number = integers::convert(b, value, from, to, false);
                if number.number().is_some() { number } else { b.one(Op::ToPointer, &[number], number.bits()) }
            }
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "bitcast" | "addrspacecast" | "fpext"
            | "fptrunc" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => {
                let (value, from) = self.scalar(reader, tokens)?;
                let to = reader.types.read(tokens)?.bits()?;
                self.with(reader, |b, runtime| match opcode.contains("fp") {
                    true => floats::convert(b, runtime, opcode, value, from, to),
                    false => integers::convert(b, value, from, to, opcode == "sext"),
                })
            }
            _ => return Err(format!("the LLVM instruction `{opcode}`")),
        };
        Ok(vec![scalar])
    }

    fn wide(&mut self, reader: &mut Reader<'a>, opcode: &str, tokens: &mut Tokens<'a>) -> Result<Vec<Operand>> {
        let predicate = if opcode == "icmp" { predicate(tokens)? } else { "" };
        let (x, ty) = self.typed(reader, tokens)?;
        if let Kind::Wide(bits) = ty.kind
            && tokens.eat(b',')
        {
            let operands = [&x, &self.value(reader, tokens, &ty)?].map(|halves| [halves[0], halves[1]]);
            return self.with(reader, |b, runtime| match opcode {
                "icmp" => Ok(vec![wide::compare(b, predicate, operands, bits)?]),
                _ => Ok(wide::arithmetic(b, runtime, opcode, operands, bits)?.into()),
            });
        }
        if !matches!(opcode, "zext" | "sext" | "trunc") {
            return Err(format!("`{opcode}` on an integer of more than 128 bits"));
        }
        let (to, b) = (reader.types.read(tokens)?, &mut self.function.build(self.block));
        let halves = match ty.kind {
            Kind::Wide(bits) => wide::extend(b, [x[0], x[1]], bits, opcode == "sext"),
            _ => wide::widen(b, *x.first().ok_or("nothing to extend")?, ty.bits()?, opcode == "sext"),
        };
        Ok(match to.kind {
            Kind::Wide(bits) => wide::cut(b, halves, bits).into(),
            _ => vec![integers::convert(b, halves[0], 128, to.bits()?, false)],
        })
    }

    fn element_address(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Operand> {
        let is_inbounds = tokens.peek() == Token::Word("inbounds");
        let element = reader.types.read(tokens)?;
        let mut address = self.pointer(reader, tokens)?;
        for step in reader.steps(tokens, element, |reader, tokens| self.scalar(reader, tokens))? {
            let b = &mut self.function.build(self.block);
            let op =
                if is_inbounds || address.number().is_none() { Op::Offset { wraps: !is_inbounds } } else { Op::Add };
            address = match step {
                Step::Fixed(offset) => {
                    address.plus(offset).unwrap_or_else(|| b.binary(op, address, address.like(offset)))
                }
                Step::Scaled(index, bits, size) => {
                    let index = integers::convert(b, index, bits, address.bits(), true);
                    let offset = b.mul(index, index.like(size.into()));
                    b.insts.last_mut().into_iter().for_each(|product| product.promises.no_signed_wrap = is_inbounds);
                    b.binary(op, address, offset)
                }
            };
        }
        Ok(address)
    }

    fn member(&mut self, reader: &mut Reader<'a>, opcode: &str, tokens: &mut Tokens<'a>) -> Result<Vec<Operand>> {
        let (mut scalars, whole) = self.typed(reader, tokens)?;
        let inserted = if opcode == "insertvalue" { Some(self.typed(reader, tokens)?.0) } else { None };
        let (mut start, mut member) = (0, whole.clone());
        while tokens.eat(b',') && tokens.peek() != Token::Mark(b'!') {
            let offset;
            (offset, member) = member.member(tokens.number()?)?;
            start += offset;
        }
        let first = whole.scalars()?.partition_point(|&(offset, _)| offset < start);
        let replaced = scalars.splice(first..first + member.scalars()?.len(), inserted.clone().unwrap_or_default());
        let replaced = replaced.collect();
        Ok(if inserted.is_some() { scalars } else { replaced })
    }

    fn access(&mut self, reader: &mut Reader<'a>, opcode: &str, tokens: &mut Tokens<'a>) -> Result<Vec<Operand>> {
        let atomic = tokens.eat_word("atomic");
        tokens.eat_word("weak");
        let volatile = tokens.eat_word("volatile");
        let place = |address, tokens: &Tokens| {
            alignment(tokens.clone().line()).map(|align| memory::Place { address, align, volatile, atomic })
        };
        match opcode {
            "load" => {
                let scalars = reader.types.read(tokens)?.scalars()?;
                let address = self.pointer(reader, tokens)?;
                let place = place(address, tokens)?;
                let values = self.with(reader, |b, runtime| memory::load(b, runtime, place, &scalars));
                if let (&[(_, bits @ (8 | 16 | 32))], &[Operand::Value(value)]) = (&*scalars, &*values) {
                    let is_defined = crate::llvm::metadata::attached_as(tokens.clone().line(), "noundef").is_some();
                    self.function.defined.extend(is_defined.then_some(value));
                    self.function
                        .bounds
                        .extend(reader.metadata.range(tokens.clone().line(), bits).map(|it| (value, it)));
                }
                // rustc says this of the entries of vtables alone.
                if crate::llvm::metadata::attached_as(tokens.clone().line(), "invariant.load").is_some() {
                    self.methods.extend(values.first());
                }
                Ok(values)
            }
            "store" => {
                let (values, ty) = self.typed(reader, tokens)?;
                let (place, scalars) = (place(self.pointer(reader, tokens)?, tokens)?, ty.scalars()?);
                self.with(reader, |b, runtime| memory::store(b, runtime, place, &scalars, &values));
                Ok(Vec::new())
            }
            "atomicrmw" => {
                let operation = tokens.word()?;
                let (address, (value, _)) = (self.pointer(reader, tokens)?, self.scalar(reader, tokens)?);
                Ok(vec![self.with(reader, |b, runtime| memory::modify(b, runtime, operation, address, value))?])
            }
            _ => {
                let address = self.pointer(reader, tokens)?;
                let (expected, new) = (self.scalar(reader, tokens)?.0, self.scalar(reader, tokens)?.0);
                Ok(self.with(reader, |b, runtime| memory::compare_exchange(b, runtime, address, expected, new)))
            }
        }
    }
}

/// What the flags before an operation's type say.
fn promises(tokens: Tokens) -> Promises {
    let has = |flag| tokens.0.iter().take(2).any(|&token| token == Token::Word(flag));
    Promises { no_unsigned_wrap: has("nuw"), no_signed_wrap: has("nsw"), is_exact: has("exact") }
}

/// The last word before the type of a comparison. Those before it are flags.
fn predicate<'a>(tokens: &mut Tokens<'a>) -> Result<&'a str> {
    let start = *tokens;
    tokens.skip_attributes();
    Tokens(&start.0[(start.0.len() - tokens.0.len()).saturating_sub(1)..]).word()
}
