//! Integers of 129 to 256 bits, as a low and a high half. Rust has none, but LLVM makes them for the high half of a
//! product of `u128`s, and for the closed forms of sums.

use super::Result;
use super::integers::wrap;
use crate::ir::{Builder, Condition, Operand, Shift};
use crate::runtime::Runtime;

pub fn arithmetic(
    b: &mut Builder,
    runtime: &mut Runtime,
    opcode: &str,
    x: &[Operand],
    y: &[Operand],
    bits: u32,
) -> Result<Vec<Operand>> {
    let [low, high] = match (opcode, y[0].number()) {
        ("and" | "or" | "xor", _) => [0, 1].map(|half| super::integers::arithmetic(b, opcode, [x[half], y[half]], 128)),
        ("add", _) => {
            let (low, high) = (b.add(x[0], y[0]), b.add(x[1], y[1]));
            let carry = b.compare(Condition::Below, low, x[0]);
            let carry = b.resize(carry, 128);
            [low, b.add(high, carry)]
        }
        ("mul", _) => {
            let (carried, left, right) =
                (runtime.call(b, "petri_mul_high_u128", &[x[0], y[0]], 128), b.mul(x[0], y[1]), b.mul(x[1], y[0]));
            let cross = b.add(left, right);
            [b.mul(x[0], y[0]), b.add(carried, cross)]
        }
        ("lshr", Some(count @ 128..256)) => [b.shift(Shift::Right, x[1], (count - 128) as u8), x[1].like(0)],
        ("lshr", Some(count @ 1..128)) => {
            let (stays, arrives) =
                (b.shift(Shift::Right, x[0], count as u8), b.shift(Shift::Left, x[1], (128 - count) as u8));
            [b.or(stays, arrives), b.shift(Shift::Right, x[1], count as u8)]
        }
        _ => return Err(format!("`{opcode}` on an integer of {bits} bits")),
    };
    Ok(vec![low, wrap(b, high, (bits - 128) as u8)])
}

/// The halves of a number in decimal.
pub fn literal(word: &str, bits: u32) -> Option<[u128; 2]> {
    let mut limbs = [0_u64; 4];
    for digit in word.trim_start_matches('-').chars() {
        let mut carry = u128::from(digit.to_digit(10)?);
        for limb in &mut limbs {
            carry += u128::from(*limb) * 10;
            (*limb, carry) = (carry as u64, carry >> 64);
        }
    }
    let [low, high] = [0, 2].map(|at| u128::from(limbs[at]) | u128::from(limbs[at + 1]) << 64);
    let [low, high] =
        if word.starts_with('-') { [low.wrapping_neg(), (!high).wrapping_add((low == 0).into())] } else { [low, high] };
    Some([low, high & crate::ir::mask((bits - 128) as u8)])
}
