//! The 68000's instructions.
//!
//! `add`, `sub`, `cmp`, `and`, `or`, `eor` and `move` stand for their `…a` and `…i` forms too. The quick forms are
//! used only where they are written.

mod encode;
mod text;

use crate::{Cursor, Encoder, Expr, Fault, Flow, Instruction, Target};

/// A 68000 instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct M68000 {
    pub mnemonic: Mnemonic,
    /// `None` is the instruction's only size, or a word.
    pub size: Option<Size>,
    pub operands: Vec<Operand>,
}

/// The width of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Byte,
    Word,
    Long,
}

impl Size {
    /// The width in bytes.
    pub fn bytes(self) -> u8 {
        1 << self as u8
    }
}

/// D0 to D7 as 0 to 7, and A0 to A7 as 8 to 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u8);

impl Register {
    /// The stack pointer.
    pub const SP: Self = Self(15);

    /// Whether this is one of A0 to A7.
    pub fn is_address(self) -> bool {
        self.0 >= 8
    }
}

/// An addressing mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Indirect(Register),
    PostIncrement(Register),
    PreDecrement(Register),
    Displaced(Expr, Register),
    Indexed(Expr, Register, Register, Size),
    /// A short address where the value allows it.
    Absolute(Expr),
    AbsoluteLong(Expr),
    /// Relative to the program counter, or a long address where that does not reach.
    Relative(Expr),
    RelativeIndexed(Expr, Register, Size),
    Immediate(Expr),
    /// The registers of a `movem`, a bit each.
    List(u16),
    Sr,
    Ccr,
    Usp,
}

/// A test of the flags, in the order of their encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Condition { T, F, Hi, Ls, Cc, Cs, Ne, Eq, Vc, Vs, Pl, Mi, Ge, Lt, Gt, Le }

impl Condition {
    #[rustfmt::skip]
    const ALL: [Self; 16] = {
        use Condition::*;
        [T, F, Hi, Ls, Cc, Cs, Ne, Eq, Vc, Vs, Pl, Mi, Ge, Lt, Gt, Le]
    };

    /// The test that holds when this one fails.
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

macro_rules! mnemonics {
    ($($plain:ident)*) => {
        /// An operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mnemonic {
            Branch(Condition),
            DecrementAndBranch(Condition),
            Set(Condition),
            $($plain),*
        }

        const PLAIN_MNEMONICS: &[Mnemonic] = &[$(Mnemonic::$plain),*];
    };
}

mnemonics! {
    Abcd Add Addq Addx And Asl Asr Bchg Bclr Bra Bset Bsr Btst Chk Clr Cmp Cmpm Divs Divu Eor Exg Ext Illegal Jmp Jsr
    Lea Link Lsl Lsr Move Movem Movep Moveq Muls Mulu Nbcd Neg Negx Nop Not Or Pea Reset Rol Ror Roxl Roxr Rte Rtr Rts
    Sbcd Stop Sub Subq Subx Swap Tas Trap Trapv Tst Unlk
}

impl Instruction for M68000 {
    const BIG_ENDIAN: bool = true;
    const ALIGN: u8 = 2;

    fn parse(mnemonic: &str, operands: &mut Cursor) -> Result<Self, String> {
        text::parse(mnemonic, operands)
    }

    fn encode(&self, form: u8, out: &mut Encoder) -> Result<(), Fault> {
        encode::encode(self, form, out)
    }

    fn expressions(&self) -> Vec<&Expr> {
        use Operand::*;
        let expressions = self.operands.iter().filter_map(|operand| match operand {
            Displaced(e, _) | Indexed(e, ..) | RelativeIndexed(e, ..) => Some(e),
            Absolute(e) | AbsoluteLong(e) | Relative(e) | Immediate(e) => Some(e),
            _ => None,
        });
        expressions.collect()
    }

    fn flow(&self) -> Flow<'_> {
        use Mnemonic::*;
        let target = match self.operands.last() {
            Some(Operand::Absolute(to) | Operand::AbsoluteLong(to) | Operand::Relative(to)) => Target::Fixed(to),
            _ => Target::Pointer,
        };
        match self.mnemonic {
            Rts | Rte | Rtr => Flow::RETURN,
            Bra | Jmp => Flow { goes_on: false, target: Some(target) },
            Bsr | Jsr | Branch(_) | DecrementAndBranch(_) => Flow { goes_on: true, target: Some(target) },
            _ => Flow::ONWARD,
        }
    }
}
