//! The 6502's instructions. Opcodes come from the `mos6502` crate's decode table.

use std::collections::HashMap;
use std::fmt;
use std::mem::{Discriminant, discriminant};
use std::sync::LazyLock;

use mos6502::Variant;
pub use mos6502::instruction::Instruction as Mnemonic;
use mos6502::instruction::{AddressingMode, Nmos6502};

use crate::{Cursor, Encoder, Expr, Fault, Flow, Instruction, Target};

/// A 6502 instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mos6502 {
    pub mnemonic: Mnemonic,
    pub operand: Operand,
}

/// An addressing mode. Addresses use the zero page where they can, and branches that do not reach go through a `jmp`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Implied, or the accumulator.
    None,
    Immediate(Expr),
    Direct(Expr),
    IndexedX(Expr),
    IndexedY(Expr),
    Indirect(Expr),
    IndirectX(Expr),
    IndirectY(Expr),
}

const JMP_ABSOLUTE: i64 = 0x4c;
/// Flips the condition of a branch opcode.
const BRANCH_SENSE: u8 = 0x20;
const NOP_DOCUMENTED: u8 = 0xea;

type Opcodes = HashMap<(Discriminant<Mnemonic>, Discriminant<AddressingMode>), u8>;

static OPCODES: LazyLock<Opcodes> = LazyLock::new(|| {
    let entry = |opcode| Nmos6502::decode(opcode).map(|(op, mode)| ((discriminant(&op), discriminant(&mode)), opcode));
    // The last of several opcodes for one instruction wins.
    (0..=255).rev().chain([NOP_DOCUMENTED]).filter_map(entry).collect()
});

static NAMES: LazyLock<Vec<(String, Mnemonic)>> =
    LazyLock::new(|| (0..=255).filter_map(Nmos6502::decode).map(|(mnemonic, _)| (name(mnemonic), mnemonic)).collect());

fn name(mnemonic: Mnemonic) -> String {
    format!("{mnemonic:?}").to_ascii_lowercase()
}

impl Mos6502 {
    fn opcode(&self, wanted: AddressingMode) -> Option<u8> {
        OPCODES.get(&(discriminant(&self.mnemonic), discriminant(&wanted))).copied()
    }

    fn put(&self, mode: AddressingMode, operand: Option<(u8, &Expr)>, out: &mut Encoder) -> Result<(), Fault> {
        let opcode =
            self.opcode(mode).ok_or_else(|| format!("`{}` has no such addressing mode", name(self.mnemonic)))?;
        out.put(1, opcode.into());
        operand.map_or(Ok(()), |(width, value)| out.put_expression(width, value))
    }

    fn branch(opcode: u8, target: &Expr, form: u8, out: &mut Encoder) -> Result<(), Fault> {
        if form == 0 {
            let distance = i8::try_from(out.number(target)? - out.address() - 2).map_err(|_| Fault::TooShort)?;
            out.put(1, opcode.into());
            out.put(1, distance.into());
            return Ok(());
        }
        [(opcode ^ BRANCH_SENSE).into(), 3, JMP_ABSOLUTE].into_iter().for_each(|byte| out.put(1, byte));
        out.put_expression(2, target)
    }
}

impl Instruction for Mos6502 {
    const BIG_ENDIAN: bool = false;

    fn parse(word: &str, cursor: &mut Cursor) -> Result<Self, String> {
        let known = NAMES.iter().find(|(name, _)| name == word);
        let mnemonic = known.ok_or_else(|| format!("unknown instruction `{word}`"))?.1;
        let indirect = |cursor: &mut Cursor| {
            let address = cursor.eat("(").then(|| cursor.expression().ok())??;
            if cursor.eat(",") {
                return (cursor.keyword("x") && cursor.eat(")")).then_some(Operand::IndirectX(address));
            }
            cursor.expect(")").ok()?;
            if cursor.at_end() && mnemonic == Mnemonic::JMP {
                return Some(Operand::Indirect(address));
            }
            (cursor.eat(",") && cursor.keyword("y")).then_some(Operand::IndirectY(address))
        };
        let accumulator = |cursor: &mut Cursor| (cursor.keyword("a") && cursor.at_end()).then_some(());
        let operand = if cursor.at_end() || cursor.attempt(accumulator).is_some() {
            Operand::None
        } else if cursor.eat("#") {
            Operand::Immediate(cursor.expression()?)
        } else if let Some(operand) = cursor.attempt(indirect) {
            operand
        } else {
            let address = cursor.expression()?;
            match cursor.eat(",") {
                false => Operand::Direct(address),
                true if cursor.keyword("x") => Operand::IndexedX(address),
                true if cursor.keyword("y") => Operand::IndexedY(address),
                true => return Err("the index must be x or y".into()),
            }
        };
        Ok(Self { mnemonic, operand })
    }

    fn encode(&self, form: u8, out: &mut Encoder) -> Result<(), Fault> {
        use AddressingMode as Mode;
        let (short, long, address) = match &self.operand {
            Operand::None if self.opcode(Mode::Implied).is_some() => return self.put(Mode::Implied, None, out),
            Operand::None => return self.put(Mode::Accumulator, None, out),
            Operand::Immediate(value) => return self.put(Mode::Immediate, Some((1, value)), out),
            Operand::Indirect(address) => return self.put(Mode::BuggyIndirect, Some((2, address)), out),
            Operand::IndirectX(address) => return self.put(Mode::IndexedIndirectX, Some((1, address)), out),
            Operand::IndirectY(address) => return self.put(Mode::IndirectIndexedY, Some((1, address)), out),
            Operand::Direct(address) => (Mode::ZeroPage, Mode::Absolute, address),
            Operand::IndexedX(address) => (Mode::ZeroPageX, Mode::AbsoluteX, address),
            Operand::IndexedY(address) => (Mode::ZeroPageY, Mode::AbsoluteY, address),
        };
        if let (Some(opcode), Operand::Direct(target)) = (self.opcode(Mode::Relative), &self.operand) {
            return Self::branch(opcode, target, form, out);
        }
        if form > 0 || self.opcode(short).is_none() {
            return self.put(long, Some((2, address)), out);
        }
        let value = out.evaluate(address)?;
        if (0..256).contains(&value.number) { self.put(short, Some((1, address)), out) } else { Err(Fault::TooShort) }
    }

    fn expressions(&self) -> Vec<&Expr> {
        use Operand::*;
        match &self.operand {
            None => vec![],
            Immediate(e) | Direct(e) | IndexedX(e) | IndexedY(e) | Indirect(e) | IndirectX(e) | IndirectY(e) => vec![e],
        }
    }

    fn flow(&self) -> Flow<'_> {
        let goes_on = self.mnemonic != Mnemonic::JMP;
        let leaves = matches!(self.mnemonic, Mnemonic::JMP | Mnemonic::JSR);
        match &self.operand {
            _ if matches!(self.mnemonic, Mnemonic::RTS | Mnemonic::RTI) => Flow::RETURN,
            Operand::Indirect(_) => Flow { goes_on, target: Some(Target::Pointer) },
            Operand::Direct(to) if leaves || self.opcode(AddressingMode::Relative).is_some() => {
                Flow { goes_on, target: Some(Target::Fixed(to)) }
            }
            _ => Flow::ONWARD,
        }
    }
}

impl fmt::Display for Mos6502 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&name(self.mnemonic))?;
        match &self.operand {
            Operand::None => Ok(()),
            Operand::Immediate(value) => write!(f, " #{value}"),
            Operand::Direct(address) => write!(f, " {address}"),
            Operand::IndexedX(address) => write!(f, " {address},x"),
            Operand::IndexedY(address) => write!(f, " {address},y"),
            Operand::Indirect(address) => write!(f, " ({address})"),
            Operand::IndirectX(address) => write!(f, " ({address},x)"),
            Operand::IndirectY(address) => write!(f, " ({address}),y"),
        }
    }
}
