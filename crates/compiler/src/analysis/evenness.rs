//! Which addresses the 68000 can use for words.

use super::{Linear, possible_bits};
use crate::ir::{Definitions, Module, Operand};

/// The linker puts every static and slot at an even address. A label in assembly can be anywhere.
pub fn is_even(module: &Module, definitions: &Definitions, address: Operand) -> bool {
    let sum = Linear::of(definitions, address, &|_| true);
    let even = |&(term, factor): &(Operand, i128)| {
        let is_placed = matches!(term, Operand::Address(address) if module.is_ordinary(address.base));
        factor % 2 == 0 || is_placed || possible_bits(definitions, term) & 1 == 0
    };
    sum.constant % 2 == 0 && sum.terms.iter().all(even)
}
