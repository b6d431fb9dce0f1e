//! Integers and floats as LLVM spells them.

use super::tokens::{Token, Tokens};
use crate::ir::mask;

/// An integer, or the bits of a float. `rest` has the payload of a NaN.
///
/// Up to LLVM 22, a float that is not a short decimal is the bits of a double, as `0x…`. From LLVM 23 it is its own
/// bits, as `f0x…`, or one of `+inf`, `+qnan`, `+nan(0x…)` and `+snan(0x…)`, with either sign.
pub fn number(word: &str, rest: &mut Tokens, bits: u8) -> Option<u128> {
    if let Some(integer) = word.parse().ok().or_else(|| word.parse::<i128>().ok().map(|number| number as u128)) {
        return Some(integer);
    }
    let fraction = match bits {
        32 => f32::MANTISSA_DIGITS as u8 - 1,
        64 => f64::MANTISSA_DIGITS as u8 - 1,
        _ => return None,
    };
    let hexadecimal = |word: &str| u128::from_str_radix(word.strip_prefix("0x")?, 16).ok();
    let mut payload = || {
        let (Token::Mark(b'('), Token::Word(payload), Token::Mark(b')')) = (rest.take(), rest.take(), rest.take())
        else {
            return None;
        };
        hexadecimal(payload).map(|payload| payload & mask(fraction - 1))
    };
    let infinity = u128::from(word.starts_with('-')) << (bits - 1) | mask(bits - 1) & !mask(fraction);
    let quiet = infinity | 1 << (fraction - 1);
    match word.trim_start_matches(['+', '-']) {
        "inf" => Some(infinity),
        "qnan" => Some(quiet),
        "nan" => Some(quiet | payload()?),
        "snan" => Some(infinity | payload()?),
        _ if let Some(own) = word.strip_prefix('f') => hexadecimal(own),
        _ if let Some(double) = hexadecimal(word) => {
            Some(if bits == 32 { narrow(double as u64).into() } else { double })
        }
        _ if bits == 32 => word.parse::<f32>().ok().map(|number| number.to_bits().into()),
        _ => word.parse::<f64>().ok().map(|number| number.to_bits().into()),
    }
}

fn narrow(double: u64) -> u32 {
    match f64::from_bits(double) {
        // A cast need not keep a NaN's payload.
        number if number.is_nan() => (double >> 32 & 0xff80_0000 | double >> 29 & 0x007f_ffff) as u32,
        number => (number as f32).to_bits(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens::tokenize;
    use super::*;

    #[test]
    fn floats_read_the_same_in_the_old_spelling_and_the_new() {
        for (bits, spellings, expected) in [
            (32, ["0x3FB99999A0000000", "f0x3DCCCCCD", "1.000000e-01"], 0x3dcc_cccd),
            (64, ["0x3FB999999999999A", "f0x3FB999999999999A", "1.000000e-01"], 0x3fb9_9999_9999_999a),
            (32, ["0xFFF0000000000000", "f0xFF800000", "-inf"], 0xff80_0000),
            (32, ["0x7FF8000000000000", "+nan(0x0)", "+qnan"], 0x7fc0_0000),
            (32, ["0xFFF80000A0000000", "f0xFFC00005", "-nan(0x5)"], 0xffc0_0005),
            (64, ["0x7FF0000000000007", "f0x7FF0000000000007", "+snan(0x7)"], 0x7ff0_0000_0000_0007),
        ] {
            for spelling in spellings {
                let tokens = tokenize(spelling);
                let mut tokens = Tokens(&tokens);
                assert_eq!(number(tokens.word().unwrap(), &mut tokens, bits), Some(expected), "{spelling}");
            }
        }
    }
}
