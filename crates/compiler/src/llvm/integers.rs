//! Integer instructions. One of an odd width, such as `i1` or `i48`, works in its container and clears the spare bits.

use super::Result;
use super::types::container;
use crate::ir::{Builder, Condition, Op, Operand, Shift, mask};

/// Clears the bits above `bits`.
pub fn wrap(b: &mut Builder, value: Operand, bits: u8) -> Operand {
    if bits == value.bits() { value } else { b.and_int(value, mask(bits)) }
}

/// Copies the sign into the bits above `bits`.
pub fn spread_sign(b: &mut Builder, value: Operand, bits: u8) -> Operand {
    if bits == value.bits() {
        return value;
    }
    if bits == 1 {
        return b.negate(value);
    }
    let sign = Operand::int(value.bits(), 1 << (bits - 1));
    let biased = b.xor(value, sign);
    b.sub(biased, sign)
}

pub fn convert(b: &mut Builder, value: Operand, from: u8, to: u8, signed: bool) -> Operand {
    let value = if signed && from > 1 { spread_sign(b, value, from) } else { value };
    let mut resized = b.extend(value, container(to), signed && from > 1);
    if signed && from == 1 {
        resized = b.negate(resized);
    }
    if signed || to < from { wrap(b, resized, to) } else { resized }
}

pub fn arithmetic(b: &mut Builder, opcode: &str, [mut x, mut y]: [Operand; 2], bits: u8) -> Operand {
    let signed = matches!(opcode, "sdiv" | "srem" | "ashr");
    if signed {
        x = spread_sign(b, x, bits);
    }
    if signed && opcode != "ashr" {
        y = spread_sign(b, y, bits);
    }
    let result = match opcode {
        "and" => return b.and(x, y),
        "or" => return b.or(x, y),
        "xor" => return b.xor(x, y),
        "lshr" => return b.shift_by(Shift::Right, x, y),
        "add" => b.add(x, y),
        "sub" => b.sub(x, y),
        "mul" => b.mul(x, y),
        "udiv" | "sdiv" => b.binary(Op::Div { signed }, x, y),
        "urem" | "srem" => b.binary(Op::Rem { signed }, x, y),
        "shl" => b.shift_by(Shift::Left, x, y),
        _ => b.shift_by(Shift::RightSigned, x, y),
    };
    wrap(b, result, bits)
}

pub fn compare(b: &mut Builder, predicate: &str, args: [Operand; 2], bits: u8) -> Result<Operand> {
    Ok(test(b, condition(predicate)?, args, bits))
}

pub fn condition(predicate: &str) -> Result<Condition> {
    Ok(match predicate {
        "eq" => Condition::Equal,
        "ne" => Condition::NotEqual,
        "ult" => Condition::Below,
        "uge" => Condition::AboveOrEqual,
        "ugt" => Condition::Above,
        "ule" => Condition::BelowOrEqual,
        "slt" => Condition::Less,
        "sge" => Condition::GreaterOrEqual,
        "sgt" => Condition::Greater,
        "sle" => Condition::LessOrEqual,
        _ => return Err(format!("the comparison `{predicate}`")),
    })
}

pub fn test(b: &mut Builder, condition: Condition, args: [Operand; 2], bits: u8) -> Operand {
    let [x, y] = args.map(|arg| if condition.is_signed() { spread_sign(b, arg, bits) } else { arg });
    b.compare(condition, x, y)
}
