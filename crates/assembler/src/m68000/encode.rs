//! Opcode words and their extension words.

use super::Mnemonic::*;
use super::{Condition, M68000, Operand, Register, Size};
use crate::{Encoder, Expr, Fault};

/// Sets of addressing modes, named as in Motorola's manual.
mod modes {
    pub const DATA_REGISTER: u16 = 1;
    pub const ADDRESS_REGISTER: u16 = 2;
    pub const INCREMENT: u16 = 4;
    pub const DECREMENT: u16 = 8;
    pub const CONTROL_ALTERABLE: u16 = 16;
    pub const RELATIVE: u16 = 32;
    pub const IMMEDIATE: u16 = 64;
    pub const CONTROL: u16 = CONTROL_ALTERABLE | RELATIVE;
    pub const MEMORY_ALTERABLE: u16 = CONTROL_ALTERABLE | INCREMENT | DECREMENT;
    pub const DATA_ALTERABLE: u16 = MEMORY_ALTERABLE | DATA_REGISTER;
    pub const ALTERABLE: u16 = DATA_ALTERABLE | ADDRESS_REGISTER;
    pub const DATA: u16 = DATA_ALTERABLE | RELATIVE | IMMEDIATE;
    pub const ANY: u16 = DATA | ADDRESS_REGISTER;
}
use modes::*;

const JMP_LONG: u16 = 0x4ef9;
const JSR_LONG: u16 = 0x4eb9;
const BAD_OPERANDS: &str = "the instruction does not take these operands";

pub(super) fn encode(instruction: &M68000, form: u8, out: &mut Encoder) -> Result<(), Fault> {
    if out.address() % 2 != 0 {
        return Err("an instruction at an odd address".into());
    }
    Words { out, form, size: instruction.size.unwrap_or(Size::Word) }.instruction(instruction)
}

struct Words<'a, 'b> {
    out: &'a mut Encoder<'b>,
    form: u8,
    size: Size,
}

fn low(register: &Register) -> u16 {
    u16::from(register.0 & 7)
}

fn high(register: &Register) -> u16 {
    low(register) << 9
}

impl Words<'_, '_> {
    fn instruction(&mut self, instruction: &M68000) -> Result<(), Fault> {
        use Operand::{Absolute, Ccr, Displaced, Immediate, PostIncrement, PreDecrement, Register as Reg, Sr, Usp};
        let size = (self.size as u16) << 6;
        let long = u16::from(self.size == Size::Long);
        let data = |register: &Register| !register.is_address();
        let mnemonic = instruction.mnemonic;
        let base = base_opcode(instruction);
        match (mnemonic, instruction.operands.as_slice()) {
            (Illegal | Nop | Reset | Rte | Rtr | Rts | Trapv, []) => self.word(base),
            (Bra | Bsr | Branch(_), [Absolute(target)]) => self.branch(instruction, base, target),
            (DecrementAndBranch(_), [Reg(counter), Absolute(target)]) if data(counter) => {
                self.decrement_and_branch(base | low(counter), target)
            }
            (Move, [Sr, to]) => self.with(0x40c0, to, DATA_ALTERABLE),
            (Move, [from, Ccr]) => self.with(0x44c0, from, DATA),
            (Move, [from, Sr]) => self.with(0x46c0, from, DATA),
            (Move, [Reg(from), Usp]) if !data(from) => self.word(0x4e60 | low(from)),
            (Move, [Usp, Reg(to)]) if !data(to) => self.word(0x4e68 | low(to)),
            (Move, [from, to]) => {
                let field = self.field(to, ALTERABLE)?;
                let size = [0x1000, 0x3000, 0x2000][self.size as usize];
                self.with(size | (field & 7) << 9 | (field >> 3) << 6, from, ANY)?;
                self.extension(to)
            }
            (Moveq, [Immediate(value), Reg(to)]) if data(to) => {
                self.word(base | high(to) | u16::from(self.out.within(value, -128..=127)? as u8))
            }
            (Movem, [from, to]) => self.move_multiple(base | long << 6, from, to),
            (
                Movep,
                [Reg(register), memory @ Displaced(_, address)] | [memory @ Displaced(_, address), Reg(register)],
            ) => {
                let writes = u16::from(matches!(instruction.operands[0], Reg(_)));
                self.word(base | high(register) | writes << 7 | long << 6 | low(address))?;
                self.extension(memory)
            }
            (Add | Sub | Cmp, [from, Reg(to)]) if !data(to) && self.size != Size::Byte => {
                self.with(base | high(to) | 0xc0 | long << 8, from, ANY)
            }
            (Add | Sub | Cmp | And | Or | Eor, [from @ Immediate(_), to]) => self.immediate(instruction, from, to),
            (Add | Sub | Cmp, [from, Reg(to)]) if data(to) => self.with(base | high(to) | size, from, ANY),
            (And | Or, [from, Reg(to)]) if data(to) => self.with(base | high(to) | size, from, DATA),
            (Add | Sub | And | Or | Eor, [Reg(from), to]) if data(from) => {
                self.with(base | high(from) | 0x100 | size, to, DATA_ALTERABLE)
            }
            (Addq | Subq, [Immediate(count), to]) => self.with(base | self.quick(count)? | size, to, ALTERABLE),
            (Addx | Subx | Abcd | Sbcd, [Reg(from), Reg(to)]) if data(from) && data(to) => {
                self.word(base | high(to) | if matches!(mnemonic, Addx | Subx) { size } else { 0 } | low(from))
            }
            (Addx | Subx | Abcd | Sbcd, [PreDecrement(from), PreDecrement(to)]) => {
                self.word(base | high(to) | if matches!(mnemonic, Addx | Subx) { size } else { 0 } | 8 | low(from))
            }
            (Cmpm, [PostIncrement(from), PostIncrement(to)]) => self.word(base | high(to) | size | low(from)),
            (Asl | Asr | Lsl | Lsr | Rol | Ror | Roxl | Roxr, operands) => self.shift(base, operands),
            (Btst | Bchg | Bclr | Bset, [bit, to]) => {
                let allowed = if mnemonic == Btst { DATA_ALTERABLE | RELATIVE } else { DATA_ALTERABLE };
                match bit {
                    Reg(bit) if data(bit) => self.with(base | 0x100 | high(bit), to, allowed),
                    Immediate(bit) => {
                        self.word(base | 0x800 | self.field(to, allowed)?)?;
                        self.word(self.out.within(bit, 0..=31)? as u16)?;
                        self.extension(to)
                    }
                    _ => Err(BAD_OPERANDS.into()),
                }
            }
            (Chk | Divs | Divu | Muls | Mulu, [from, Reg(to)]) if data(to) && self.size == Size::Word => {
                self.with(base | high(to), from, DATA)
            }
            (Clr | Neg | Negx | Not | Tst, [operand]) => self.with(base | size, operand, DATA_ALTERABLE),
            (Nbcd | Tas | Set(_), [operand]) => self.with(base, operand, DATA_ALTERABLE),
            (Jmp | Jsr | Pea, [target]) => self.with(base, target, CONTROL),
            (Lea, [from, Reg(to)]) if !data(to) => self.with(base | high(to), from, CONTROL),
            (Exg, [Reg(a), Reg(b)]) => {
                let (a, b) = if data(a) == data(b) { (a, b) } else { (a.min(b), a.max(b)) };
                let kinds = match (data(a), data(b)) {
                    (true, true) => 0x40,
                    (false, false) => 0x48,
                    _ => 0x88,
                };
                self.word(base | high(a) | kinds | low(b))
            }
            (Ext, [Reg(register)]) if data(register) => self.word(base | long << 6 | low(register)),
            (Swap, [Reg(register)]) if data(register) => self.word(base | low(register)),
            (Unlk, [Reg(frame)]) if !data(frame) => self.word(base | low(frame)),
            (Link, [Reg(frame), Immediate(value)]) if !data(frame) => {
                self.word(base | low(frame))?;
                self.out.put_expression(2, value)
            }
            (Stop, [Immediate(value)]) => self.word(base).and_then(|()| self.out.put_expression(2, value)),
            (Trap, [Immediate(vector)]) => self.word(base | self.out.within(vector, 0..=15)? as u16),
            _ => Err(BAD_OPERANDS.into()),
        }
    }

    fn word(&mut self, word: u16) -> Result<(), Fault> {
        self.out.put(2, word.into());
        Ok(())
    }

    /// An opcode with one effective address.
    fn with(&mut self, opcode: u16, operand: &Operand, allowed: u16) -> Result<(), Fault> {
        self.word(opcode | self.field(operand, allowed)?)?;
        self.extension(operand)
    }

    /// A count of 1 to 8 in its place in the opcode.
    fn quick(&self, count: &Expr) -> Result<u16, Fault> {
        Ok((self.out.within(count, 1..=8)? as u16 & 7) << 9)
    }

    fn immediate(&mut self, instruction: &M68000, from: &Operand, to: &Operand) -> Result<(), Fault> {
        let opcode = match instruction.mnemonic {
            Or => 0x0000,
            And => 0x0200,
            Sub => 0x0400,
            Add => 0x0600,
            Eor => 0x0a00,
            _ => 0x0c00,
        };
        if matches!((instruction.mnemonic, to), (And | Or | Eor, Operand::Ccr | Operand::Sr)) {
            self.size = if *to == Operand::Sr { Size::Word } else { Size::Byte };
            return self.with(opcode | (self.size as u16) << 6, from, IMMEDIATE);
        }
        self.word(opcode | (self.size as u16) << 6 | self.field(to, DATA_ALTERABLE)?)?;
        self.extension(from)?;
        self.extension(to)
    }

    /// `base` has the direction in bit 8 and the kind of shift in bits 3 and 4.
    fn shift(&mut self, base: u16, operands: &[Operand]) -> Result<(), Fault> {
        let opcode = base | (self.size as u16) << 6;
        match operands {
            [.., Operand::Register(register)] | [Operand::Register(register), _] if register.is_address() => {
                Err(BAD_OPERANDS.into())
            }
            [Operand::Register(to)] => self.word(opcode | 1 << 9 | low(to)),
            [Operand::Immediate(count), Operand::Register(to)] => self.word(opcode | self.quick(count)? | low(to)),
            [Operand::Register(count), Operand::Register(to)] => self.word(opcode | high(count) | 0x20 | low(to)),
            [memory] if self.size == Size::Word => {
                self.with(base & !0x18 | (base & 0x18) << 6 | 0xc0, memory, MEMORY_ALTERABLE)
            }
            _ => Err(BAD_OPERANDS.into()),
        }
    }

    fn move_multiple(&mut self, opcode: u16, from: &Operand, to: &Operand) -> Result<(), Fault> {
        let mask = |operand: &Operand| match operand {
            Operand::List(mask) => Some(*mask),
            Operand::Register(register) => Some(1 << register.0),
            _ => None,
        };
        let (opcode, mask, memory, allowed) = match (mask(from), mask(to)) {
            (Some(mask), None) => (opcode, mask, to, CONTROL_ALTERABLE | DECREMENT),
            (None, Some(mask)) => (opcode | 0x400, mask, from, CONTROL | INCREMENT),
            _ => return Err(BAD_OPERANDS.into()),
        };
        self.word(opcode | self.field(memory, allowed)?)?;
        self.word(if matches!(memory, Operand::PreDecrement(_)) { mask.reverse_bits() } else { mask })?;
        self.extension(memory)
    }

    fn branch(&mut self, instruction: &M68000, opcode: u16, target: &Expr) -> Result<(), Fault> {
        let distance = self.out.number(target)? - self.out.address() - 2;
        match (self.form, instruction.mnemonic) {
            // A byte of 0 would announce a word.
            (0, _) if instruction.size == Some(Size::Word) || distance == 0 => Err(Fault::TooShort),
            (0, _) => self.word(opcode | u16::from(i8::try_from(distance).map_err(|_| Fault::TooShort)? as u8)),
            (1, _) => self.word(opcode).and_then(|()| self.distance(target)),
            (_, Branch(_)) => self.word(opcode ^ 0x100 | 6).and_then(|()| self.far(JMP_LONG, target)),
            (_, mnemonic) => self.far(if mnemonic == Bsr { JSR_LONG } else { JMP_LONG }, target),
        }
    }

    fn decrement_and_branch(&mut self, opcode: u16, target: &Expr) -> Result<(), Fault> {
        self.word(opcode)?;
        if self.form == 0 {
            return self.distance(target);
        }
        // Branches to a `jmp`, which a `bra` skips when the loop ends.
        self.word(4)?;
        self.word(0x6006)?;
        self.far(JMP_LONG, target)
    }

    fn far(&mut self, opcode: u16, target: &Expr) -> Result<(), Fault> {
        self.word(opcode)?;
        self.out.put_expression(4, target)
    }

    fn distance(&mut self, target: &Expr) -> Result<(), Fault> {
        let distance = i16::try_from(self.out.number(target)? - self.out.address()).map_err(|_| Fault::TooShort)?;
        self.word(distance as u16)
    }

    fn is_short(&self, address: &Expr) -> Result<bool, Fault> {
        let value = self.out.evaluate(address)?;
        Ok(!value.movable && i16::try_from(value.number as i32).is_ok())
    }

    /// The six bits that give an operand's mode and register.
    fn field(&self, operand: &Operand, allowed: u16) -> Result<u16, Fault> {
        let based =
            |mode: u16, base: &Register| if base.is_address() { Ok(mode | low(base)) } else { Err(BAD_OPERANDS) };
        let (class, field) = match operand {
            Operand::Register(register) if !register.is_address() => (DATA_REGISTER, low(register)),
            Operand::Register(register) if self.size != Size::Byte => (ADDRESS_REGISTER, 0o10 | low(register)),
            Operand::Indirect(base) => (CONTROL_ALTERABLE, based(0o20, base)?),
            Operand::PostIncrement(base) => (INCREMENT, based(0o30, base)?),
            Operand::PreDecrement(base) => (DECREMENT, based(0o40, base)?),
            Operand::Displaced(_, base) => (CONTROL_ALTERABLE, based(0o50, base)?),
            Operand::Indexed(_, base, ..) => (CONTROL_ALTERABLE, based(0o60, base)?),
            Operand::Absolute(address) if self.is_short(address)? => (CONTROL_ALTERABLE, 0o70),
            Operand::Absolute(_) | Operand::AbsoluteLong(_) => (CONTROL_ALTERABLE, 0o71),
            Operand::Relative(_) => (RELATIVE, if self.form == 0 { 0o72 } else { 0o71 }),
            Operand::RelativeIndexed(..) => (RELATIVE, 0o73),
            Operand::Immediate(_) => (IMMEDIATE, 0o74),
            _ => (0, 0),
        };
        if class & allowed == 0 { Err(BAD_OPERANDS.into()) } else { Ok(field) }
    }

    fn extension(&mut self, operand: &Operand) -> Result<(), Fault> {
        let brief = |offset: i64, index: &Register, size: &Size| match i8::try_from(offset) {
            Ok(offset) => Ok(u16::from(index.0) << 12 | u16::from(*size == Size::Long) << 11 | u16::from(offset as u8)),
            Err(_) => Err(format!("an offset of {offset} is too far for an indexed address")),
        };
        match operand {
            Operand::Displaced(offset, _) => self.word(self.out.within(offset, -0x8000..=0x7fff)? as u16),
            Operand::Indexed(offset, _, index, size) => self.word(brief(self.out.number(offset)?, index, size)?),
            Operand::RelativeIndexed(target, index, size) => {
                self.word(brief(self.out.number(target)? - self.out.address(), index, size)?)
            }
            Operand::Absolute(address) if self.is_short(address)? => self.word(self.out.number(address)? as u16),
            Operand::Relative(target) if self.form == 0 => self.distance(target),
            Operand::Absolute(address) | Operand::AbsoluteLong(address) | Operand::Relative(address) => {
                self.out.put_expression(4, address)
            }
            Operand::Immediate(value) if self.size == Size::Byte => {
                self.word(self.out.within(value, -256..=255)? as u16 & 0xff)
            }
            Operand::Immediate(value) => self.out.put_expression(self.size.bytes(), value),
            _ => Ok(()),
        }
    }
}

/// The bits that all forms of an instruction share.
#[rustfmt::skip]
fn base_opcode(instruction: &M68000) -> u16 {
    let tested = |condition: Condition| (condition as u16) << 8;
    match instruction.mnemonic {
        Branch(condition) => 0x6000 | tested(condition),
        DecrementAndBranch(condition) => 0x50c8 | tested(condition),
        Set(condition) => 0x50c0 | tested(condition),
        Btst | Move => 0, Bchg => 0x40, Bclr => 0x80, Bset => 0xc0, Movep => 0x108,
        Negx => 0x4000, Chk => 0x4180, Lea => 0x41c0, Clr => 0x4200, Neg => 0x4400, Not => 0x4600, Nbcd => 0x4800,
        Swap | Pea => 0x4840, Ext | Movem => 0x4880, Tst => 0x4a00, Tas => 0x4ac0, Illegal => 0x4afc,
        Trap => 0x4e40, Link => 0x4e50, Unlk => 0x4e58, Reset => 0x4e70, Nop => 0x4e71, Stop => 0x4e72,
        Rte => 0x4e73, Rts => 0x4e75, Trapv => 0x4e76, Rtr => 0x4e77, Jsr => 0x4e80, Jmp => 0x4ec0,
        Addq => 0x5000, Subq => 0x5100, Bra => 0x6000, Bsr => 0x6100, Moveq => 0x7000,
        Or => 0x8000, Divu => 0x80c0, Sbcd => 0x8100, Divs => 0x81c0, Sub => 0x9000, Subx => 0x9100,
        Cmp | Eor => 0xb000, Cmpm => 0xb108, And => 0xc000, Mulu => 0xc0c0, Abcd | Exg => 0xc100, Muls => 0xc1c0,
        Add => 0xd000, Addx => 0xd100,
        Asr => 0xe000, Lsr => 0xe008, Roxr => 0xe010, Ror => 0xe018,
        Asl => 0xe100, Lsl => 0xe108, Roxl => 0xe110, Rol => 0xe118,
    }
}
