//! Integers of 129 to 256 bits, as a low and a high half. Rust has none, but LLVM makes them for the high half of a
//! product of `u128`s, and for the closed forms of sums.

use super::Result;
use super::integers::{self, wrap};
use crate::ir::{Builder, Condition, Operand, Shift};
use crate::runtime::Runtime;

/// The low and the high half. The spare bits of the high one are zero.
type Wide = [Operand; 2];

pub fn widen(b: &mut Builder, x: Operand, bits: u8, signed: bool) -> Wide {
    let low = integers::convert(b, x, bits, 128, signed);
    [low, if signed { b.sign(low) } else { low.like(0) }]
}

/// To all 256 bits.
pub fn extend(b: &mut Builder, [low, high]: Wide, bits: u32, signed: bool) -> Wide {
    [low, if signed { integers::spread_sign(b, high, (bits - 128) as u8) } else { high }]
}

pub fn cut(b: &mut Builder, [low, high]: Wide, bits: u32) -> Wide {
    [low, wrap(b, high, (bits - 128) as u8)]
}

pub fn compare(b: &mut Builder, predicate: &str, operands: [Wide; 2], bits: u32) -> Result<Operand> {
    let condition = integers::condition(predicate)?;
    let [x, y] = operands.map(|operand| extend(b, operand, bits, condition.is_signed()));
    let (by_low, by_high) = (b.compare(condition.unsigned(), x[0], y[0]), b.compare(condition, x[1], y[1]));
    Ok(b.choose(Condition::Equal, [x[1], y[1]], by_low, by_high))
}

pub fn arithmetic(b: &mut Builder, runtime: &mut Runtime, opcode: &str, [x, y]: [Wide; 2], bits: u32) -> Result<Wide> {
    let result = match opcode {
        "and" | "or" | "xor" => [0, 1].map(|half| integers::arithmetic(b, opcode, [x[half], y[half]], 128)),
        "add" | "sub" => {
            let [low, high] = [0, 1].map(|half| integers::arithmetic(b, opcode, [x[half], y[half]], 128));
            let carry = b.compare(if opcode == "add" { Condition::Below } else { Condition::Above }, low, x[0]);
            let carry = b.resize(carry, 128);
            [low, integers::arithmetic(b, opcode, [high, carry], 128)]
        }
        "mul" => {
            let (carried, left, right) =
                (runtime.call(b, "petri_mul_high_u128", &[x[0], y[0]], 128), b.mul(x[0], y[1]), b.mul(x[1], y[0]));
            let cross = b.add(left, right);
            [b.mul(x[0], y[0]), b.add(carried, cross)]
        }
        "shl" => shift(b, Shift::Left, x, y[0]),
        "lshr" => shift(b, Shift::Right, x, y[0]),
        "ashr" => {
            let x = extend(b, x, bits, true);
            shift(b, Shift::RightSigned, x, y[0])
        }
        _ => return Err(format!("`{opcode}` on an integer of {bits} bits")),
    };
    Ok(cut(b, result, bits))
}

/// All but one way fold away when the count is known, as it nearly always is.
fn shift(b: &mut Builder, shift: Shift, mut halves: Wide, count: Operand) -> Wide {
    let (count, left) = (b.resize(count, 8), shift == Shift::Left);
    let (near, is_far) = (b.and_int(count, 127), b.and_int(count, 128));
    let (forth, back) = if left { (Shift::Left, Shift::Right) } else { (Shift::Right, Shift::Left) };
    halves.rotate_left(left.into());
    let [receiver, giver] = halves;
    // Two steps, so that a count of zero hands nothing over.
    let (rest, nearly) = (b.xor(near, near.like(127)), b.shift(back, giver, 1));
    let (stays, arrives) = (b.shift_by(forth, receiver, near), b.shift_by(back, nearly, rest));
    let (received, given) = (b.or(stays, arrives), b.shift_by(shift, giver, near));
    let filler = if shift == Shift::RightSigned { b.sign(giver) } else { giver.like(0) };
    let mut halves = [b.select(is_far, given, received), b.select(is_far, filler, given)];
    halves.rotate_left(left.into());
    halves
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
