//! Products, quotients and shifts of operands of every length, since the routines take a short cut for each.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! sweep {
    ($type:ty, $signed:ty, $wide:ty, $signed_wide:ty, $step:literal) => {{
        let (mut noise, mut sum): (u32, $wide) = (black_box(0x2545_f491), 0);
        let mut mix = |value: $wide| sum = sum.rotate_left(3).wrapping_add(value);
        let mut operand = |shift: u32| {
            noise ^= noise << 13;
            noise ^= noise >> 17;
            noise ^= noise << 5;
            // One in four has all bits set, and one in four only its top bit.
            let full = [noise as $type, !noise as $type, <$type>::MAX, !(<$type>::MAX >> 1)][(noise >> 30) as usize];
            black_box(full >> shift)
        };
        for a_shift in (0..<$type>::BITS).step_by($step) {
            for b_shift in 0..<$type>::BITS {
                let (a, b) = (operand(a_shift), operand(b_shift));
                let (divisor, signed_a, signed_b) = (b.max(1), a as $signed, (b as $signed).wrapping_neg());
                mix(a.wrapping_mul(b).into());
                mix(<$wide>::from(black_box(a)) * <$wide>::from(b));
                mix((<$signed_wide>::from(signed_a) * <$signed_wide>::from(signed_b)) as $wide);
                mix((a / divisor ^ (a % divisor).rotate_left(1)).into());
                mix((b / 10 ^ (b % 10) << 4).into());
                mix((black_box(a) % divisor).into());
                mix(signed_a.checked_div(signed_b).zip(signed_a.checked_rem(signed_b)).map_or(7, |(q, r)| q ^ r)
                    as $wide);
                mix((a << b_shift ^ a >> black_box(b_shift) ^ a.rotate_left(black_box(b_shift))).into());
                mix((signed_a >> b_shift) as $wide);
            }
        }
        println!("{sum:x}");
    }};
}

fn main() {
    sweep!(u8, i8, u16, i16, 1);
    sweep!(u16, i16, u32, i32, 1);
    sweep!(u32, i32, u64, i64, 3);
}
