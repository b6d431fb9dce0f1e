//! Calls of functions and of intrinsics.

use super::Body;
use crate::ir::{Definitions, Function, Inst, Op, Operand, Reach};
use crate::llvm::tokens::{Token, Tokens};
use crate::llvm::types::container;
use crate::llvm::{Reader, Result, intrinsics};

/// Attributes that LLVM's verifier allows on integers only.
const INTEGER_ATTRIBUTES: [&str; 3] = ["range", "zeroext", "signext"];

/// Ends the walk through copies that lead to each other, as they can in a block that never runs.
const MOST_COPIES: usize = 8;

/// An argument of a call.
pub struct Argument {
    pub scalars: Vec<Operand>,
    /// The width of its first scalar, which may be less than its container's.
    pub bits: u8,
    pub align: u32,
    /// Whether it is certainly no pointer. Its type does not tell: LLVM merges functions that differ only in that.
    is_integer: bool,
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
            if name == "assume" {
                tokens.take();
                let site = (self.block, self.function.blocks[self.block].insts.len());
                let truths = self.arguments(reader, tokens)?.into_iter().flat_map(|arg| arg.scalars);
                self.assumptions.extend(truths.map(|truth| (site, truth)));
                return Ok(Vec::new());
            }
            if intrinsics::is_hint(name) {
                let site = (self.block, self.function.blocks[self.block].insts.len());
                let event = self.lifetimes.note(site, name, tokens.clone().line());
                self.note(event);
                return Ok(Vec::new());
            }
            tokens.take();
            let (args, bits) = (self.arguments(reader, tokens)?, result.scalars()?.first().map_or(8, |first| first.1));
            let scalars = self.with(reader, |b, runtime| intrinsics::expand(b, runtime, name, &args, bits));
            return scalars.ok_or_else(|| format!("the LLVM intrinsic `{name}`"));
        }
        let callee = self.value(reader, tokens, &reader.types.pointer())?[0];
        let arguments = self.arguments(reader, tokens)?;
        let args: Vec<_> = arguments.iter().flat_map(|arg| arg.scalars.iter().copied()).collect();
        let kinds = arguments.iter().flat_map(|arg| arg.scalars.iter().map(|_| arg.is_integer));
        let integers = (0..u32::BITS).zip(kinds).fold(0, |bits, (bit, is_integer)| bits | u32::from(is_integer) << bit);
        let mut b = self.function.build(self.block);
        let results = b.call(callee, &args, &result.containers()?);
        if let Some(Inst { op: Op::Call { reach, .. }, .. }) = b.insts.last_mut() {
            *reach = Reach::Rust { integers, offset: None };
        }
        Ok(results)
    }

    fn arguments(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Vec<Argument>> {
        let mut args = Vec::new();
        tokens.expect(b'(')?;
        while !tokens.eat(b')') {
            let ty = reader.types.read(tokens)?;
            let start = *tokens;
            let align = tokens.skip_attributes().unwrap_or(1);
            let attributes = Tokens(&start.0[..start.0.len() - tokens.0.len()]);
            let is_number = matches!(tokens.peek(), Token::Word(word) if word.parse::<i128>().is_ok_and(|it| it != 0));
            let is_integer = is_number || INTEGER_ATTRIBUTES.iter().any(|it| attributes.after(it).is_some());
            let bits = ty.bits().unwrap_or(container(1));
            args.push(Argument { scalars: self.value(reader, tokens, &ty)?, bits, align, is_integer });
            tokens.eat(b',');
        }
        Ok(args)
    }
}

/// Tells each call through a vtable how far into it its callee is. `methods` are known to be loaded from one.
pub fn note_methods(function: &mut Function, methods: &[Operand]) {
    if methods.is_empty() {
        return;
    }
    let (definitions, params) = (Definitions::of(function), function.blocks[0].params.clone());
    let original = |operand| {
        let copied =
            |&it: &Operand| definitions.get(it).filter(|it| matches!(it.0, Op::Copy | Op::ToPointer)).map(|it| it.1[0]);
        std::iter::successors(Some(operand), copied).take(MOST_COPIES).last().unwrap_or(operand)
    };
    // LLVM may have added to any pointer that has been neither loaded nor passed in.
    let entry = |callee| {
        let (Op::Load(_), &[address]) = definitions.get(original(callee))? else { return None };
        let (&Op::OFFSET, &[table, offset]) = definitions.get(original(address))? else { return None };
        let table = original(table).value()?;
        let is_start = params.contains(&table) || matches!(definitions.get(table.into()), Some((Op::Load(_), _)));
        Some((table, u32::try_from(offset.number()?).ok()?)).filter(|_| is_start)
    };
    // A load that LLVM takes out of a loop loses its mark. But a parameter with rustc's `noalias` has one type throughout.
    let tables = Vec::from_iter(
        methods.iter().filter_map(|&it| Some(entry(it)?.0)).filter(|it| function.unaliased.contains(it)),
    );
    let methods = Vec::from_iter(methods.iter().map(|&it| original(it)));
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Call { reach: Reach::Rust { offset, .. }, .. } = &mut inst.op {
            let is_method = |table| tables.contains(&table) || methods.contains(&original(inst.args[0]));
            *offset = entry(inst.args[0]).filter(|it| is_method(it.0)).map(|it| it.1);
        }
    }
}
