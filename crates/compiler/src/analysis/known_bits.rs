//! Which bits of a value can be set.

use crate::ir::{Definitions, Op, Operand, Shift, mask};

/// The work can double with each level. This sees through a mask, a shift and the extensions around them.
const MAX_DEPTH: u8 = 5;

/// A mask that has every bit that may be 1 in `operand`.
pub fn possible_bits(definitions: &Definitions, operand: Operand) -> u128 {
    possible(definitions, operand, 0)
}

fn possible(definitions: &Definitions, operand: Operand, depth: u8) -> u128 {
    let all = mask(operand.bits());
    if let Some(number) = operand.number() {
        return number;
    }
    let Some((op, args)) = definitions.get(operand).filter(|_| depth < MAX_DEPTH) else { return all };
    let arg = |index: usize| possible(definitions, args[index], depth + 1);
    let up_to = |most: Option<u128>| most.map_or(all, |most| mask(128 - most.leading_zeros() as u8));
    let from = |zeros: u32| u128::MAX.unbounded_shl(zeros);
    let count = || args[1].number().map(|count| count as u32);
    all & match op {
        Op::Compare(_) => 1,
        Op::Copy | Op::ZeroExtend | Op::Truncate => arg(0),
        Op::SignExtend => Some(arg(0)).filter(|bits| bits >> (args[0].bits() - 1) == 0).unwrap_or(all),
        Op::And => arg(0) & arg(1),
        Op::Or | Op::Xor => arg(0) | arg(1),
        Op::Select => arg(1) | arg(2),
        Op::Join => arg(0) | arg(1) << args[0].bits(),
        Op::Add => {
            let (a, b) = (arg(0), arg(1));
            up_to(a.checked_add(b)) & from((a | b).trailing_zeros())
        }
        Op::Mul | Op::MulWide { signed: false } => {
            let (a, b) = (arg(0), arg(1));
            up_to(a.checked_mul(b)) & from(a.trailing_zeros() + b.trailing_zeros())
        }
        Op::Shift(Shift::Left) => count().map_or(all, |count| arg(0).unbounded_shl(count)),
        Op::Shift(Shift::Right) => count().map_or_else(|| up_to(Some(arg(0))), |count| arg(0).unbounded_shr(count)),
        _ => all,
    }
}
