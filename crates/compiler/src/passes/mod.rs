//! The passes that know no CPU but its costs. `pipeline` has their order.

mod conditions;
mod fields;
mod inline;
mod loads;
pub mod loops;
mod moves;
mod narrow;
mod parameters;
mod pipeline;
mod propagate;
mod results;
mod simplify;
mod sink;
mod slots;
#[cfg(test)]
mod tests;

pub use conditions::{parts as condition_parts, split_conditions, thread_jumps};
pub use narrow::narrow;
pub(crate) use pipeline::passes;
pub use pipeline::{Pass, Phase, Pipeline, Run};
pub use simplify::{simplify, to_fixed_point};
pub use sink::sink;

use std::collections::HashSet;

use crate::Target;
use crate::analysis::{Contents, Memory, Object, Pointers};
use crate::ir::{Base, Function, Module, Op, Symbol};
use crate::runtime::Runtime;

/// What the passes may know of a CPU.
pub struct Cpu {
    pub target: Target,
    /// Whether it adds a byte to a fixed address for nothing, so that an index is better than a pointer.
    pub indexes_for_free: bool,
    /// No width below this is any quicker.
    pub narrowest: u8,
    /// The width whose sign it extends for nothing.
    pub extends_sign_of: Option<u8>,
    /// The fewest cases of a switch that are worth a table.
    pub table_from: usize,
    /// The most bytes that it moves at once between even addresses, and how many such moves beat a loop.
    pub widest_move: u32,
    pub most_moves: u32,
    /// Its own passes: before the arrays have their layout, and once a function knows what its callers pass.
    pub early: &'static [Pass],
    pub called: &'static [Pass],
    /// `simplify` follows each of the first, and would undo the second.
    pub lowering: &'static [Pass],
    pub finishing: &'static [Pass],
}

impl Cpu {
    /// The cheaper way to widen a natural number.
    pub fn extension(&self, from: u8) -> Op {
        if self.extends_sign_of == Some(from) { Op::SignExtend } else { Op::ZeroExtend }
    }
}

/// The rest of the program.
pub struct Context<'a> {
    pub cpu: &'static Cpu,
    /// The function at hand.
    pub symbol: Symbol,
    pub module: &'a mut Module,
    pub memory: &'a Memory,
}

impl<'a> Context<'a> {
    pub fn runtime(&mut self) -> Runtime<'_> {
        Runtime { symbols: &mut self.module.symbols, target: self.cpu.target }
    }

    pub fn pointers(&self, function: &Function) -> Pointers<'a> {
        Pointers::of(function, self.symbol, self.module, self.memory)
    }
}

/// The whole program, for a pass that changes several functions at once.
pub struct Scope<'a> {
    pub cpu: &'static Cpu,
    pub module: &'a mut Module,
    pub memory: &'a Memory,
    /// Those in use, with callers before their callees as far as recursion allows.
    pub functions: &'a [Symbol],
    /// Those that nothing else calls, and whose calls all fit their signatures.
    pub closed: HashSet<Symbol>,
    /// Those that have one frame at a fixed address, so that their callees can name its slots.
    pub lenders: HashSet<Symbol>,
    pub contents: Contents,
}

impl Scope<'_> {
    pub fn function(&mut self, symbol: Symbol) -> &mut Function {
        self.module.functions.get_mut(&symbol).expect("it is in use")
    }

    pub fn can_name(&self, (_, owner): Object) -> bool {
        owner.is_none_or(|owner| self.lenders.contains(&owner))
    }

    /// What a function calls such an object.
    pub fn name(&mut self, object: Object, user: Symbol) -> Base {
        match object {
            (Base::Slot(slot), Some(owner)) if owner != user => Base::Symbol(self.module.lend(owner, slot)),
            (base, _) => base,
        }
    }
}
