//! Floats are their bits, and the runtime does the arithmetic.

use super::types::container;
use super::{Result, integers};
use crate::ir::{Builder, Condition, Operand, mask};
use crate::runtime::Runtime;

/// The runtime's comparison returns one of these.
const LESS: u128 = 1;
const EQUAL: u128 = 2;
const GREATER: u128 = 4;
const UNORDERED: u128 = 8;

fn sign_bit(value: Operand) -> u128 {
    1 << (value.bits() - 1)
}

pub fn negate(b: &mut Builder, value: Operand) -> Operand {
    b.xor(value, Operand::int(value.bits(), sign_bit(value)))
}

pub fn absolute(b: &mut Builder, value: Operand) -> Operand {
    b.and_int(value, !sign_bit(value))
}

pub fn copy_sign(b: &mut Builder, value: Operand, sign: Operand) -> Operand {
    let (magnitude, sign) = (absolute(b, value), b.and_int(sign, sign_bit(sign)));
    b.or(magnitude, sign)
}

pub fn arithmetic(b: &mut Builder, runtime: &mut Runtime, operation: &str, [x, y]: [Operand; 2]) -> Operand {
    let (operation, y) = if operation == "sub" { ("add", negate(b, y)) } else { (operation, y) };
    runtime.call(b, &format!("petri_{operation}_f{}", x.bits()), &[x, y], x.bits())
}

pub fn compare(b: &mut Builder, runtime: &mut Runtime, predicate: &str, args: [Operand; 2]) -> Result<Operand> {
    let ordered = match predicate.get(1..).unwrap_or_default() {
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "lt" => LESS,
        "le" => LESS | EQUAL,
        "gt" => GREATER,
        "ge" => GREATER | EQUAL,
        "rd" => LESS | EQUAL | GREATER,
        "no" => 0,
        _ => return Err(format!("the comparison `{predicate}`")),
    };
    let order = runtime.call(b, &format!("petri_compare_f{}", args[0].bits()), &args, 8);
    let wanted = b.and_int(order, if predicate.starts_with('u') { ordered | UNORDERED } else { ordered });
    Ok(b.compare(Condition::NotEqual, wanted, wanted.like(0)))
}

/// Casts to integers saturate, as Rust's do.
pub fn convert(b: &mut Builder, runtime: &mut Runtime, opcode: &str, value: Operand, from: u8, to: u8) -> Operand {
    let signed = opcode.contains("si");
    let letter = if signed { 'i' } else { 'u' };
    match opcode {
        "fpext" | "fptrunc" => runtime.call(b, &format!("petri_f{from}_to_f{to}"), &[value], container(to)),
        "uitofp" | "sitofp" => {
            let bits = container(from).max(32);
            let value = integers::convert(b, value, from, bits, signed);
            runtime.call(b, &format!("petri_{letter}{bits}_to_f{to}"), &[value], container(to))
        }
        _ => {
            let bits = container(to).max(32);
            let mut wide = runtime.call(b, &format!("petri_f{from}_to_{letter}{bits}"), &[value], bits);
            if to < bits {
                let most = Operand::int(bits, mask(to - u8::from(signed)));
                wide = b.choose(if signed { Condition::Greater } else { Condition::Above }, [wide, most], most, wide);
            }
            if to < bits && signed {
                let least = Operand::int(bits, !mask(to - 1));
                wide = b.choose(Condition::Less, [wide, least], least, wide);
            }
            integers::convert(b, wide, bits, to, false)
        }
    }
}

/// Whether a float is in one of the classes of an `is.fpclass` mask.
pub fn classify(b: &mut Builder, x: Operand, classes: u128) -> Operand {
    let fraction_bits = if x.bits() == 32 { 23 } else { 52 };
    let (normal, sign) = (1_u128 << fraction_bits, 1_u128 << (x.bits() - 1));
    let infinity = sign.wrapping_sub(normal);
    let quiet = infinity | normal >> 1;
    let magnitudes = [(0, 0), (1, normal - 1), (normal, infinity.wrapping_sub(1)), (infinity, infinity)];
    let nans = [(infinity + 1, quiet - 1), (quiet, sign - 1)];
    // The mask has signalling and quiet NaNs in bits 0 and 1, then the classes from minus to plus infinity.
    let mut spans: Vec<(usize, u128, (u128, u128))> = Vec::new();
    for side in [0, sign] {
        spans.extend(nans.into_iter().enumerate().map(|(bit, span)| (bit, side, span)));
        let bit = |rank: usize| if side == 0 { 6 + rank } else { 5 - rank };
        spans.extend(magnitudes.into_iter().enumerate().map(|(rank, span)| (bit(rank), side, span)));
    }
    let chosen = spans.into_iter().filter(|(bit, ..)| classes >> bit & 1 == 1);
    chosen.fold(Operand::int(8, 0), |found, (_, side, (first, last))| {
        let distance = b.sub(x, Operand::int(x.bits(), side | first));
        let inside = b.compare(Condition::BelowOrEqual, distance, Operand::int(x.bits(), last.wrapping_sub(first)));
        b.or(found, inside)
    })
}
