//! Multiplication: by shifts and additions on the 6502, and from 16-bit products on the 68000.

use crate::IS_6502;

/// Ends when no bits of `b` are left, so small factors are quick.
macro_rules! shift_and_add {
    ($a:expr, $b:expr) => {{
        let (mut a, mut b, mut sum) = ($a, $b, $a & 0);
        loop {
            if b & 1 != 0 {
                sum = sum.wrapping_add(a);
            }
            b >>= 1;
            if b == 0 {
                break sum;
            }
            a <<= 1;
        }
    }};
}

macro_rules! narrow {
    ($($name:ident $factor:ty, $product:ty;)*) => {$(
        #[unsafe(no_mangle)]
        #[inline(never)]
        extern "C" fn $name(a: $factor, b: $factor) -> $product {
            shift_and_add!(<$product>::from(a), b)
        }
    )*};
}

narrow! {
    petri_mul_u8 u8, u8;
    petri_mul_u16 u16, u16;
    petri_mul_u32 u32, u32;
    petri_mul_wide_u8 u8, u16;
    petri_mul_wide_u16 u16, u32;
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn petri_mul_u64(a: u64, b: u64) -> u64 {
    if IS_6502 {
        return shift_and_add!(a, b);
    }
    let (a_high, b_high) = ((a >> 32) as u32, (b >> 32) as u32);
    let cross = |high: u32, low: u32| if high == 0 { 0 } else { high.wrapping_mul(low) };
    petri_mul_wide_u32(a as u32, b as u32)
        .wrapping_add(u64::from(cross(a_high, b as u32).wrapping_add(cross(b_high, a as u32))) << 32)
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn petri_mul_u128(a: u128, b: u128) -> u128 {
    if IS_6502 {
        return shift_and_add!(a, b);
    }
    let (mut a, mut b, mut sum) = (a, b, 0_u128);
    while b != 0 {
        let part = |shift: u32| u128::from(petri_mul_wide_u32((a >> shift) as u32, b as u32)) << shift;
        sum = sum.wrapping_add(part(0) | part(64)).wrapping_add(part(32) | part(96));
        (a, b) = (a << 32, b >> 32);
    }
    sum
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn petri_mul_wide_u32(a: u32, b: u32) -> u64 {
    if IS_6502 {
        return shift_and_add!(u64::from(a), b);
    }
    let product = |a: u32, b: u32| (a & 0xffff).wrapping_mul(b & 0xffff);
    let outer = u64::from(product(a >> 16, b >> 16)) << 32 | u64::from(product(a, b));
    let inner = u64::from(product(a >> 16, b)) + u64::from(product(a, b >> 16));
    outer.wrapping_add(inner << 16)
}

/// Multiplies the magnitudes, which are short when the numbers are small.
macro_rules! signed_wide {
    ($($name:ident $unsigned:ident $narrow:ty, $wide:ty;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(a: $narrow, b: $narrow) -> $wide {
            let product = $unsigned(a.unsigned_abs(), b.unsigned_abs()) as $wide;
            if a ^ b < 0 { product.wrapping_neg() } else { product }
        }
    )*};
}

signed_wide! {
    petri_mul_wide_i8 petri_mul_wide_u8 i8, i16;
    petri_mul_wide_i16 petri_mul_wide_u16 i16, i32;
    petri_mul_wide_i32 petri_mul_wide_u32 i32, i64;
}

/// The product, unless it needs more than 128 bits.
#[inline(never)]
fn checked_product(mut a: u128, mut b: u128) -> Option<u128> {
    let mut sum = 0_u128;
    loop {
        if b & 1 != 0 {
            sum = sum.checked_add(a)?;
        }
        b >>= 1;
        if b == 0 {
            return Some(sum);
        }
        a = a.checked_add(a)?;
    }
}

#[unsafe(no_mangle)]
extern "C" fn petri_mul_overflows_u128(a: u128, b: u128) -> bool {
    checked_product(a, b).is_none()
}

#[unsafe(no_mangle)]
extern "C" fn petri_mul_overflows_i128(a: i128, b: i128) -> bool {
    checked_product(a.unsigned_abs(), b.unsigned_abs())
        .is_none_or(|product| product > i128::MAX as u128 + u128::from(a ^ b < 0))
}

/// The high half of a 256-bit product.
#[unsafe(no_mangle)]
extern "C" fn petri_mul_high_u128(a: u128, mut b: u128) -> u128 {
    let mut sum = 0_u128;
    for _ in 0..128_u8 {
        let (added, carry) = if b & 1 != 0 { sum.overflowing_add(a) } else { (sum, false) };
        (sum, b) = (added >> 1 | u128::from(carry) << 127, b >> 1);
    }
    sum
}
