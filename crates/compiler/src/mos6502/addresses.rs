//! The addresses of cells, frames and statics, as the assembler gets them.

use std::collections::BTreeSet;

use petri_assembler::{Expr, Name, Operator};

use super::contexts::Contexts;
use super::frames::Frames;
use super::zero_page::{Home, Placement};
use crate::ir::{self, Address, Base, Symbol};
use crate::program::Whole;

pub const OVERFLOW_CELLS: &str = "__cells";

/// Where everything is, as far as code needs to know.
pub struct Addresses<'a> {
    pub whole: &'a Whole,
    pub contexts: &'a Contexts,
    pub placement: Placement,
    pub frames: Frames,
    /// The functions that start with a guard, which calls from Rust go past.
    pub guarded: BTreeSet<Symbol>,
}

pub fn frame_area(context: usize) -> String {
    format!("__frames{context}")
}

/// The 6502 can only jump through a pointer, so an indirect call is a call of such a jump.
pub fn trampoline(context: usize) -> String {
    format!("__indirect{context}")
}

impl Addresses<'_> {
    /// Where Rust calls a function.
    pub fn body(&self, function: Symbol) -> Name {
        let label = self.whole.label(function);
        if self.guarded.contains(&function) { format!("{label}@body").into() } else { label.into() }
    }

    pub fn cell(&self, context: usize, cell: usize) -> Expr {
        match self.placement.home(context, cell) {
            Some(Home::ZeroPage(address)) => i64::from(address).into(),
            Some(Home::Overflow(offset)) => Expr::symbol(OVERFLOW_CELLS).plus(offset.into()),
            // Only an argument that a function of another context ignores has no home. This byte is the assembly's.
            None => 0xfb.into(),
        }
    }

    /// The whole address of which a constant in `function` is all or a byte.
    pub fn constant(&self, function: Symbol, constant: ir::Operand) -> Expr {
        match constant {
            ir::Operand::Address(Address { base: Base::Symbol(symbol), offset, .. }) => {
                Expr::symbol(self.whole.label(symbol)).plus(offset.into())
            }
            ir::Operand::Address(Address { base: Base::Slot(slot), offset, .. }) => {
                Expr::symbol(frame_area(self.contexts[&function]))
                    .plus(i64::from(self.frames.offsets[&function][slot]) + i64::from(offset))
            }
            _ => (constant.number().unwrap_or(0) as i64).into(),
        }
    }

    /// The same for an instruction's address. A far offset may wrap round the end of memory.
    pub fn absolute(&self, function: Symbol, constant: ir::Operand) -> Expr {
        // What the linker places by itself lies between $0800 and $D000.
        let is_near = |address: Address| match self.whole.module.is_ordinary(address.base) {
            true => (-0x700..0x3000).contains(&address.offset),
            false => address.offset == 0,
        };
        let wraps = matches!(constant, ir::Operand::Address(address) if !is_near(address));
        let address = self.constant(function, constant);
        if wraps { address.binary(Operator::And, 0xffff.into()) } else { address }
    }
}
