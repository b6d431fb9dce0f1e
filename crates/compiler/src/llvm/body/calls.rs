//! Calls of functions, of methods in vtables, and of intrinsics.

use super::Body;
use crate::ir::{Inst, Op, Operand};
use crate::llvm::tokens::{Token, Tokens};
use crate::llvm::types::container;
use crate::llvm::{Reader, Result, intrinsics};

/// An argument of a call.
pub struct Argument {
    pub scalars: Vec<Operand>,
    /// The width of its first scalar, which may be less than its container's.
    pub bits: u8,
    pub align: u32,
}

impl<'a> Body<'a> {
    pub(super) fn call(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Vec<Operand>> {
        let result = reader.types.read(tokens)?;
        if tokens.peek() == Token::Mark(b'(') {
            return Err("a call with a variable number of arguments".into());
        }
        if tokens.eat_word("asm") {
            tokens.skip_attributes();
            if tokens.take() != Token::Text("") || result.size != 0 {
                return Err("inline assembly (use `petri_guest::assembly!`)".into());
            }
            tokens.0 = tokens.0.get(2..).unwrap_or_default();
            let args = self.arguments(reader, tokens)?.into_iter().flat_map(|arg| arg.scalars).collect();
            return Ok(self.function.build(self.block).many(Op::Barrier, args, &[]));
        }
        if let Token::Global(name) = tokens.peek()
            && let Some(name) = name.strip_prefix("llvm.")
        {
            if intrinsics::is_hint(name) {
                self.lifetimes.note(self.block, name, tokens.clone().line());
                return Ok(Vec::new());
            }
            tokens.take();
            let (args, bits) = (self.arguments(reader, tokens)?, result.scalars()?.first().map_or(8, |first| first.1));
            let compact = self.function.compact;
            let scalars = self.with(reader, |b, runtime| intrinsics::expand(b, runtime, name, &args, bits, compact));
            return scalars.ok_or_else(|| format!("the LLVM intrinsic `{name}`"));
        }
        let method = if let Token::Local(name) = tokens.peek() { self.methods.get(name).copied() } else { None };
        let callee = self.value(reader, tokens, &reader.types.pointer())?[0];
        let args: Vec<_> = self.arguments(reader, tokens)?.into_iter().flat_map(|arg| arg.scalars).collect();
        let mut b = self.function.build(self.block);
        let results = b.call(callee, &args, &result.containers()?);
        if let Some(Inst { op: Op::Call { vtable_slot, .. }, .. }) = b.insts.last_mut() {
            *vtable_slot = method;
        }
        Ok(results)
    }

    fn arguments(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Vec<Argument>> {
        let mut args = Vec::new();
        tokens.expect(b'(')?;
        while !tokens.eat(b')') {
            let ty = reader.types.read(tokens)?;
            let align = tokens.skip_attributes().unwrap_or(1);
            let bits = ty.bits().unwrap_or(container(1));
            args.push(Argument { scalars: self.value(reader, tokens, &ty)?, bits, align });
            tokens.eat(b',');
        }
        Ok(args)
    }

    /// Follows what may be the lookup of a method in a vtable.
    pub(super) fn note_method(&mut self, name: &'a str, opcode: &str, line: Tokens<'a>) {
        match (opcode, line.0) {
            ("getelementptr", [.., Token::Word("i8"), _, _, Token::Local(_), _, _, Token::Word(offset)]) => {
                self.offsets.extend(offset.parse().ok().map(|offset| (name, offset)));
            }
            ("load", _) => {
                let address = line
                    .0
                    .iter()
                    .find_map(|token| if let Token::Local(address) = token { self.offsets.get(address) } else { None });
                self.methods.extend(address.map(|&offset| (name, offset)));
            }
            _ => {}
        }
    }
}
