//! IEEE 754 arithmetic on the bits of `f32` and `f64`, rounding to nearest with ties to even.
//!
//! A finite number is taken apart into an exponent and a significand whose leading one is in the second-highest bit.
//! That leaves a bit above it for a carry, and enough below it to round by. The lowest bit is sticky.

/// The outcomes of a comparison, as the compiler expects them.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

macro_rules! float_format {
    ($module:ident, $bits:ty, $fraction:expr, $name:literal) => {
        mod $module {
            use super::{EQUAL, GREATER, LESS, UNORDERED};

            const WIDTH: u32 = <$bits>::BITS;
            const FRACTION: u32 = $fraction;
            /// The bits of a significand that are below the fraction.
            const SPARE: u32 = WIDTH - 2 - FRACTION;
            const SIGN: $bits = 1 << (WIDTH - 1);
            const LEADING: $bits = SIGN >> 1;
            const HIDDEN: $bits = 1 << FRACTION;
            pub const INFINITY: $bits = SIGN - HIDDEN;
            const NAN: $bits = INFINITY | HIDDEN >> 1;
            const MAX_EXPONENT: i16 = (INFINITY >> FRACTION) as i16;
            pub const BIAS: i16 = MAX_EXPONENT / 2;

            #[inline(always)]
            fn magnitude(x: $bits) -> $bits {
                x & !SIGN
            }

            /// The exponent and significand of a number that is finite and not zero.
            #[inline(never)]
            pub fn unpack(x: $bits) -> (i16, $bits) {
                let (exponent, fraction) = ((magnitude(x) >> FRACTION) as i16, (x & (HIDDEN - 1)) << SPARE);
                if exponent == 0 { normalize(1, fraction) } else { (exponent, fraction | LEADING) }
            }

            #[inline(never)]
            fn normalize(mut exponent: i16, mut significand: $bits) -> (i16, $bits) {
                while significand < LEADING >> 8 {
                    (exponent, significand) = (exponent - 8, significand << 8);
                }
                while significand < LEADING {
                    (exponent, significand) = (exponent - 1, significand << 1);
                }
                if significand >= SIGN {
                    (exponent + 1, significand >> 1 | significand & 1)
                } else {
                    (exponent, significand)
                }
            }

            #[inline(never)]
            fn shift_sticky(significand: $bits, count: i16) -> $bits {
                if count >= WIDTH as i16 {
                    return 1;
                }
                let kept = significand.wrapping_shr(count as u32);
                kept | <$bits>::from(kept.wrapping_shl(count as u32) != significand)
            }

            /// The nearest number to a significand of any size.
            #[inline(never)]
            pub fn pack(negative: bool, exponent: i16, significand: $bits) -> $bits {
                let sign = if negative { SIGN } else { 0 };
                if significand == 0 {
                    return sign;
                }
                let (mut exponent, mut significand) = normalize(exponent, significand);
                if exponent >= MAX_EXPONENT {
                    return sign | INFINITY;
                }
                if exponent < 1 {
                    (exponent, significand) = (1, shift_sticky(significand, 1 - exponent));
                }
                let rounded = (significand + (1 << (SPARE - 1)) - 1 + (significand >> SPARE & 1)) >> SPARE;
                // The hidden bit adds one to the exponent, and so does a carry from rounding.
                sign | (((exponent - 1) as $bits) << FRACTION) + rounded
            }

            #[unsafe(export_name = concat!("petri_add_", $name))]
            pub extern "C" fn add(a: $bits, b: $bits) -> $bits {
                let (a, b) = if magnitude(a) < magnitude(b) { (b, a) } else { (a, b) };
                match () {
                    () if magnitude(a) > INFINITY || magnitude(a) == INFINITY && a ^ b == SIGN => return NAN,
                    () if a ^ b == SIGN => return 0,
                    () if magnitude(a) == INFINITY || magnitude(b) == 0 => return a,
                    () => {}
                }
                let ((exponent, large), (small_exponent, small)) = (unpack(a), unpack(b));
                let small = shift_sticky(small, exponent - small_exponent);
                pack(a >= SIGN, exponent, if a ^ b >= SIGN { large - small } else { large + small })
            }

            #[unsafe(export_name = concat!("petri_mul_", $name))]
            pub extern "C" fn mul(a: $bits, b: $bits) -> $bits {
                let (large, small, sign) =
                    (magnitude(a).max(magnitude(b)), magnitude(a).min(magnitude(b)), (a ^ b) & SIGN);
                match () {
                    () if large > INFINITY || large == INFINITY && small == 0 => return NAN,
                    () if large == INFINITY => return sign | INFINITY,
                    () if small == 0 => return sign,
                    () => {}
                }
                let ((a_exponent, a), (b_exponent, b)) = (unpack(a), unpack(b));
                pack(sign != 0, a_exponent + b_exponent - BIAS + 2, product(a, b))
            }

            /// A quarter of the product of two significands.
            #[inline(always)]
            fn product(a: $bits, b: $bits) -> $bits {
                if !crate::IS_6502 {
                    const HALF: u32 = WIDTH / 2;
                    let halves = |x: $bits| (x >> HALF, x << HALF >> HALF);
                    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
                    let low = a_low * b_low;
                    let middle = a_high * b_low + a_low * b_high + (low >> HALF);
                    return (a_high * b_high + (middle >> HALF)) | <$bits>::from((middle | low) << HALF != 0);
                }
                let (mut sum, mut rest): ($bits, $bits) = (0, b >> SPARE);
                while rest != 0 {
                    sum += if rest & 1 != 0 { a >> 1 } else { 0 };
                    (sum, rest) = (sum >> 1 | sum & 1, rest >> 1);
                }
                sum
            }

            #[unsafe(export_name = concat!("petri_div_", $name))]
            pub extern "C" fn div(a: $bits, b: $bits) -> $bits {
                let (top, bottom, sign) = (magnitude(a), magnitude(b), (a ^ b) & SIGN);
                match () {
                    () if top > INFINITY || bottom > INFINITY || top == bottom && (top == 0 || top == INFINITY) => {
                        return NAN
                    }
                    () if top == INFINITY || bottom == 0 => return sign | INFINITY,
                    () if top == 0 || bottom == INFINITY => return sign,
                    () => {}
                }
                let ((a_exponent, mut rest), (b_exponent, divisor)) = (unpack(a), unpack(b));
                let mut quotient: $bits = 0;
                for _ in 0..(WIDTH - 1) as u8 {
                    quotient <<= 1;
                    if rest >= divisor {
                        (rest, quotient) = (rest - divisor, quotient | 1);
                    }
                    rest <<= 1;
                }
                pack(sign != 0, a_exponent - b_exponent + BIAS, quotient | <$bits>::from(rest != 0))
            }

            #[unsafe(export_name = concat!("petri_rem_", $name))]
            pub extern "C" fn rem(a: $bits, b: $bits) -> $bits {
                match () {
                    () if magnitude(a) >= INFINITY || magnitude(b) > INFINITY || magnitude(b) == 0 => return NAN,
                    () if magnitude(a) < magnitude(b) => return a,
                    () => {}
                }
                let ((a_exponent, rest), (b_exponent, divisor)) = (unpack(a), unpack(b));
                let reduce = |rest: $bits| if rest >= divisor { rest - divisor } else { rest };
                pack(a >= SIGN, b_exponent, (b_exponent..a_exponent).fold(reduce(rest), |rest, _| reduce(rest << 1)))
            }

            #[unsafe(export_name = concat!("petri_compare_", $name))]
            #[inline(never)]
            pub extern "C" fn compare(a: $bits, b: $bits) -> u8 {
                match () {
                    () if magnitude(a) > INFINITY || magnitude(b) > INFINITY => UNORDERED,
                    () if a == b || magnitude(a | b) == 0 => EQUAL,
                    () if (a < b) == (a | b < SIGN) => LESS,
                    () => GREATER,
                }
            }

            #[unsafe(export_name = concat!("petri_min_", $name))]
            pub extern "C" fn min(a: $bits, b: $bits) -> $bits {
                if magnitude(a) > INFINITY || compare(a, b) == GREATER { b } else { a }
            }

            #[unsafe(export_name = concat!("petri_max_", $name))]
            pub extern "C" fn max(a: $bits, b: $bits) -> $bits {
                if magnitude(a) > INFINITY || compare(a, b) == LESS { b } else { a }
            }

            integer!($bits, $name, from_32, u32, i32);
            integer!($bits, $name, from_64, u64, i64);
            integer!($bits, $name, from_128, u128, i128);
        }
    };
}

/// Conversions between a float format and the integers of one width. Those to integers saturate.
macro_rules! integer {
    ($bits:ty, $name:literal, $module:ident, $unsigned:ty, $signed:ty) => {
        pub mod $module {
            use super::{BIAS, INFINITY, SIGN, WIDTH, magnitude, pack, unpack};

            #[inline(never)]
            fn from_magnitude(negative: bool, mut number: $unsigned) -> $bits {
                let mut exponent = BIAS + WIDTH as i16 - 2;
                while number.unbounded_shr(WIDTH) != 0 {
                    (exponent, number) = (exponent + 1, number >> 1 | number & 1);
                }
                pack(negative, exponent, number as $bits)
            }

            #[inline(never)]
            fn to_magnitude(x: $bits) -> $unsigned {
                if magnitude(x) == 0 || magnitude(x) > INFINITY {
                    return 0;
                }
                let (exponent, significand) = unpack(x);
                let (power, point) = (exponent - BIAS, WIDTH as i16 - 2);
                match () {
                    () if power < 0 => 0,
                    () if power >= <$unsigned>::BITS as i16 => <$unsigned>::MAX,
                    () if power < point => significand.wrapping_shr((point - power) as u32) as $unsigned,
                    () => (significand as $unsigned).wrapping_shl((power - point) as u32),
                }
            }

            #[unsafe(export_name = concat!("petri_", stringify!($unsigned), "_to_", $name))]
            pub extern "C" fn from_unsigned(number: $unsigned) -> $bits {
                from_magnitude(false, number)
            }

            #[unsafe(export_name = concat!("petri_", stringify!($signed), "_to_", $name))]
            pub extern "C" fn from_signed(number: $signed) -> $bits {
                from_magnitude(number < 0, number.unsigned_abs())
            }

            #[unsafe(export_name = concat!("petri_", $name, "_to_", stringify!($unsigned)))]
            pub extern "C" fn to_unsigned(x: $bits) -> $unsigned {
                if x >= SIGN { 0 } else { to_magnitude(x) }
            }

            #[unsafe(export_name = concat!("petri_", $name, "_to_", stringify!($signed)))]
            pub extern "C" fn to_signed(x: $bits) -> $signed {
                match <$signed>::try_from(to_magnitude(x)) {
                    Ok(number) => {
                        if x >= SIGN {
                            -number
                        } else {
                            number
                        }
                    }
                    Err(_) => {
                        if x >= SIGN {
                            <$signed>::MIN
                        } else {
                            <$signed>::MAX
                        }
                    }
                }
            }
        }
    };
}

float_format!(single, u32, 23, "f32");
float_format!(double, u64, 52, "f64");

#[unsafe(no_mangle)]
extern "C" fn petri_f32_to_f64(x: u32) -> u64 {
    let sign = u64::from(x >> 31) << 63;
    match x << 1 >> 1 {
        0 => sign,
        single::INFINITY.. => sign | double::INFINITY | u64::from(x << 9) << 20,
        _ => {
            let (exponent, significand) = single::unpack(x);
            double::pack(sign != 0, exponent - single::BIAS + double::BIAS, u64::from(significand) << 32)
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn petri_f64_to_f32(x: u64) -> u32 {
    const QUIET: u32 = 1 << 22;
    let sign = ((x >> 63) as u32) << 31;
    match x << 1 >> 1 {
        0 => sign,
        double::INFINITY => sign | single::INFINITY,
        bits if bits > double::INFINITY => sign | single::INFINITY | QUIET,
        _ => {
            let (exponent, significand) = double::unpack(x);
            single::pack(
                sign != 0,
                exponent - double::BIAS + single::BIAS,
                (significand >> 32) as u32 | u32::from(significand as u32 != 0),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bit patterns with long runs of equal bits and near exponents, where rounding goes wrong.
    fn patterns() -> impl Iterator<Item = (u64, u64)> {
        let mut state = 1_u64;
        let mut next = move || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            state ^ state >> 32
        };
        let mut pattern = move || match next() % 5 {
            0 => next(),
            1 => next() & next() & next(),
            2 => next() | next() | next(),
            3 => (u64::MAX << (next() % 64) >> (next() % 12)) ^ next() << 63,
            _ => next() >> (next() % 64),
        };
        (0..300_000)
            .map(move |round| (pattern(), pattern(), round))
            .map(|(a, b, round)| if round % 2 == 0 { (a, b) } else { (a, a ^ b >> 7 ^ b << 63) })
    }

    macro_rules! agree {
        ($module:ident, $float:ty, $a:expr, $b:expr, $integer:expr) => {{
            let (a, b, integer) = ($a, $b, $integer);
            let (x, y) = (<$float>::from_bits(a), <$float>::from_bits(b));
            let same = |ours, theirs: $float| {
                assert!(
                    ours == theirs.to_bits() || theirs.is_nan() && <$float>::from_bits(ours).is_nan(),
                    "{x:e} {y:e}"
                )
            };
            same($module::add(a, b), x + y);
            same($module::mul(a, b), x * y);
            same($module::div(a, b), x / y);
            same($module::rem(a, b), x % y);
            assert_eq!(
                $module::compare(a, b),
                x.partial_cmp(&y).map_or(UNORDERED, |order| [LESS, EQUAL, GREATER][(order as i8 + 1) as usize])
            );
            same($module::from_32::from_signed(integer as i32), integer as i32 as $float);
            same($module::from_64::from_unsigned(integer as u64), integer as u64 as $float);
            same($module::from_128::from_unsigned(integer), integer as $float);
            assert_eq!(($module::from_32::to_unsigned(a), $module::from_64::to_signed(a)), (x as u32, x as i64));
            assert_eq!(($module::from_128::to_unsigned(a), $module::from_128::to_signed(a)), (x as u128, x as i128));
        }};
    }

    #[test]
    fn soft_float_agrees_with_the_hosts_hardware() {
        for (a, b) in patterns() {
            let integer = u128::from(a) << (b % 65) ^ u128::from(b % 2);
            agree!(double, f64, a, b, integer);
            agree!(single, f32, (a >> 32) as u32, (b >> 32) as u32, integer);
            let (wide, narrow) = (f64::from_bits(a), f32::from_bits(b as u32));
            assert!(wide.is_nan() || petri_f64_to_f32(a) == (wide as f32).to_bits());
            assert!(narrow.is_nan() || petri_f32_to_f64(b as u32) == f64::from(narrow).to_bits());
        }
    }
}
