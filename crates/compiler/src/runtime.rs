//! Calls of the runtime, which has the arithmetic that the CPUs lack.

use crate::Target;
use crate::ir::{Builder, Module, Operand, Symbols};

pub struct Runtime<'a> {
    pub symbols: &'a mut Symbols,
    pub target: Target,
}

impl Runtime<'_> {
    /// Calls a routine whose result is `bits` wide.
    pub fn call(&mut self, b: &mut Builder, name: &str, args: &[Operand], bits: u8) -> Operand {
        b.call_symbol(self.symbols.intern(name), self.target.pointer_bits(), args, &[bits])[0]
    }

    /// Calls a routine without a result.
    pub fn run(&mut self, b: &mut Builder, name: &str, args: &[Operand]) {
        b.call_symbol(self.symbols.intern(name), self.target.pointer_bits(), args, &[]);
    }
}

/// The runtime's assembly has these in fewer bytes. Only the IR interpreter needs them in Rust.
pub fn leave_printing_to_assembly(module: &mut Module, target: Target) {
    let names = ["petri_put", "petri_say", &format!("petri_say_u{}", target.pointer_bits())];
    names.iter().filter_map(|name| module.symbols.find(name)).for_each(|symbol| _ = module.functions.remove(&symbol));
}
