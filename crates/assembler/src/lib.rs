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
//!
//! That syntax is what guests rely on. The Rust interface serves Petri's own crates, and may change in any release.

mod expression;
mod layout;
pub mod m68000;
pub mod nmos6502;
mod statement;
mod syntax;

use std::sync::Arc;

pub use expression::{Expr, Operator};
pub use layout::{Assembled, Encoder, Fault, lay_out, measure};
pub use m68000::M68000;
pub use nmos6502::Mos6502;
pub use statement::{Item, Place, Statement};
pub use syntax::{Cursor, parse};

/// The name of a label or constant.
pub type Name = Arc<str>;

/// One CPU's instructions.
pub trait Instruction: Clone + std::fmt::Display + Sized {
    /// The byte order of `.word` and `.long`.
    const BIG_ENDIAN: bool;

    /// Reads the operands that follow `mnemonic`, which is in lower case.
    fn parse(mnemonic: &str, operands: &mut Cursor) -> Result<Self, String>;

    /// Writes the instruction in its `form`th shortest encoding. [`Fault::TooShort`] asks for the next one.
    fn encode(&self, form: u8, out: &mut Encoder) -> Result<(), Fault>;

    /// The expressions in the operands.
    fn expressions(&self) -> Vec<&Expr>;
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
