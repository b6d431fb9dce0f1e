//! Pointers as steps from a constant address.

use crate::ir::{Address, Builder, Definitions, Op, Operand};

/// A longer chain of offsets is left whole, which keeps the time linear.
const MAX_DEPTH: u8 = 16;

/// The constant address that a pointer is made from, and the steps from there.
pub fn path(definitions: &Definitions, mut pointer: Operand) -> Option<(Address, Vec<Operand>)> {
    let mut steps = Vec::new();
    for _ in 0..MAX_DEPTH {
        match (pointer, definitions.get(pointer)) {
            (Operand::Address(start), _) => return Some((start, steps)),
            (_, Some((Op::Offset { .. }, &[before, step]))) => (pointer, _) = (before, steps.insert(0, step)),
            _ => break,
        }
    }
    None
}

/// `pointer - start`, without the address if both are made from the same.
pub fn distance(b: &mut Builder, definitions: &Definitions, pointer: Operand, start: Operand) -> Operand {
    match (path(definitions, pointer), start) {
        (Some((own, steps)), Operand::Address(start)) if own.base == start.base => {
            let rest = steps.into_iter().reduce(|sum, step| b.add(sum, step)).unwrap_or(pointer.like(0));
            b.add_int(rest, i128::from(own.offset) - i128::from(start.offset))
        }
        _ if matches!(pointer, Operand::Undefined(_)) => pointer,
        _ => b.sub(pointer, start),
    }
}
