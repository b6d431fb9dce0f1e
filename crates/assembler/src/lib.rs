//! The assembler for both CPUs. The compiler's back ends hand it typed instructions; firmware and start-up code
//! hand it text, which [`parse`] turns into the same [`Statement`]s.
//!
//! | syntax | meaning |
//! |---|---|
//! | `label:` `@local:` | labels; a local one belongs to the label before it |
//! | `NAME = expr` | a constant |
//! | `$ff` `%101` `'c'` `*` | hexadecimal, binary, a character, the current address |
//! | `+ - * / & \| ^ << >> ~` | operators, with Rust's precedence |
//! | `<e` `>e` | the low and high byte of all that follows |
//! | `.byte` `.word` `.long` | data; `.byte` also takes `"strings"` |
//! | `.fill n[,v]` `.align n` `.org address` | padding |
//! | `.rept n` … `.endr` | repetition |
//! | `.incbin "file"[,skip[,count]]` | a file's bytes |
//! | `.macro name a,b` … `.endm` | a macro, used like an instruction. Its text says `\a` and `\b`, and each use has its own local labels |
//!
//! A 68000 instruction that follows data starts at the next even address, with its label.
//!
//! That syntax is what guests rely on. The Rust interface serves Petri's own crates, and may change in any release.

mod cursor;
mod expression;
mod layout;
pub mod m68000;
mod macros;
pub mod nmos6502;
mod statement;
mod syntax;

use std::sync::Arc;

pub use cursor::Cursor;
pub use expression::{Expr, Operator};
pub use layout::{Assembled, Encoder, Fault, Linked, Placement, Relocation, Stretch, lay_out, link, measure};
pub use m68000::M68000;
pub use nmos6502::Mos6502;
pub use statement::{Item, Place, Statement};
pub use syntax::{parse, parse_with_files};

/// The name of a label or constant.
pub type Name = Arc<str>;

/// One CPU's instructions.
pub trait Instruction: Clone + std::fmt::Display + Sized {
    /// The byte order of `.word` and `.long`.
    const BIG_ENDIAN: bool;
    /// What the address of an instruction must be a multiple of.
    const ALIGN: u8 = 1;

    /// Reads the operands that follow `mnemonic`, which is in lower case.
    fn parse(mnemonic: &str, operands: &mut Cursor) -> Result<Self, String>;

    /// Writes the instruction in its `form`th shortest encoding. [`Fault::TooShort`] asks for the next one.
    fn encode(&self, form: u8, out: &mut Encoder) -> Result<(), Fault>;

    /// The expressions in the operands.
    fn expressions(&self) -> Vec<&Expr>;

    /// Where the CPU can go from here.
    fn flow(&self) -> Flow<'_> {
        Flow::ONWARD
    }
}

/// What can run after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow<'a> {
    /// Whether the next instruction can, at once or after a call.
    pub goes_on: bool,
    pub target: Option<Target<'a>>,
}

/// Where a jump, a branch or a call leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    Fixed(&'a Expr),
    /// An address in a register or in memory.
    Pointer,
}

impl Flow<'_> {
    const ONWARD: Self = Self { goes_on: true, target: None };
    const RETURN: Self = Self { goes_on: false, target: None };
}

/// Assembly text, with the name that errors call it by.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// A statement that cannot be read or encoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    /// `file:line`, or the statement's text when the compiler made it.
    pub place: String,
    pub cause: String,
}

/// Assembles the sources, one after the other, into one stretch of memory that starts at `origin`.
pub fn assemble<I: Instruction>(sources: &[Source], origin: u32) -> Result<Assembled, Error> {
    let mut statements = Vec::new();
    for source in sources {
        statements.extend(parse::<I>(source)?);
    }
    lay_out(&statements, origin)
}
