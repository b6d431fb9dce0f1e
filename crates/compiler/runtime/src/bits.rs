//! Shifts by a variable count, and counts of bits.

use core::hint::black_box;

/// Whole bytes first, since those are only moves. A count of the whole width leaves nothing.
macro_rules! shifts {
    ($($name:ident $type:ty, $shift:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(mut value: $type, count: u8) -> $type {
            // The barriers keep LLVM from seeing that all this is one shift, which would call this routine.
            macro_rules! stride {
                ($bits:literal) => {
                    if $bits <= <$type>::BITS && count & $bits != 0 {
                        value = value.$shift($bits);
                        black_box(());
                    }
                };
            }
            stride!(128);
            stride!(64);
            stride!(32);
            stride!(16);
            stride!(8);
            (0..count % 8).fold(value, |value, _| value.$shift(1))
        }
    )*};
}

shifts! {
    petri_shl_u8 u8, unbounded_shl; petri_shr_u8 u8, unbounded_shr; petri_shr_i8 i8, unbounded_shr;
    petri_shl_u16 u16, unbounded_shl; petri_shr_u16 u16, unbounded_shr; petri_shr_i16 i16, unbounded_shr;
    petri_shl_u32 u32, unbounded_shl; petri_shr_u32 u32, unbounded_shr; petri_shr_i32 i32, unbounded_shr;
    petri_shl_u64 u64, unbounded_shl; petri_shr_u64 u64, unbounded_shr; petri_shr_i64 i64, unbounded_shr;
    petri_shl_u128 u128, unbounded_shl; petri_shr_u128 u128, unbounded_shr; petri_shr_i128 i128, unbounded_shr;
}

const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
const LEADING_ZEROS: [u8; 16] = [4, 3, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
const TRAILING_ZEROS: [u8; 16] = [4, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];

#[unsafe(no_mangle)]
extern "C" fn petri_ctpop_u8(value: u8) -> u8 {
    ONES[usize::from(value & 15)] + ONES[usize::from(value >> 4)]
}

#[unsafe(no_mangle)]
extern "C" fn petri_ctlz_u8(value: u8) -> u8 {
    if value < 16 { 4 + LEADING_ZEROS[usize::from(value)] } else { LEADING_ZEROS[usize::from(value >> 4)] }
}

#[unsafe(no_mangle)]
extern "C" fn petri_cttz_u8(value: u8) -> u8 {
    if value & 15 == 0 { 4 + TRAILING_ZEROS[usize::from(value >> 4)] } else { TRAILING_ZEROS[usize::from(value & 15)] }
}

/// Each width counts in its halves.
macro_rules! counts {
    ($($type:ty, $half:ty: $ones:ident $leading:ident $trailing:ident = $half_ones:ident $half_leading:ident $half_trailing:ident;)*) => {$(
        #[unsafe(no_mangle)]
        #[cfg_attr(target_arch = "avr", inline(never))]
        extern "C" fn $ones(value: $type) -> u8 {
            $half_ones(value as $half) + $half_ones((value >> <$half>::BITS) as $half)
        }

        #[unsafe(no_mangle)]
        #[inline(never)]
        extern "C" fn $leading(value: $type) -> u8 {
            let high = (value >> <$half>::BITS) as $half;
            if high == 0 { <$half>::BITS as u8 + $half_leading(value as $half) } else { $half_leading(high) }
        }

        #[unsafe(no_mangle)]
        #[inline(never)]
        extern "C" fn $trailing(value: $type) -> u8 {
            let high = (value >> <$half>::BITS) as $half;
            if value as $half == 0 { <$half>::BITS as u8 + $half_trailing(high) } else { $half_trailing(value as $half) }
        }
    )*};
}

counts! {
    u16, u8: petri_ctpop_u16 petri_ctlz_u16 petri_cttz_u16 = petri_ctpop_u8 petri_ctlz_u8 petri_cttz_u8;
    u32, u16: petri_ctpop_u32 petri_ctlz_u32 petri_cttz_u32 = petri_ctpop_u16 petri_ctlz_u16 petri_cttz_u16;
    u64, u32: petri_ctpop_u64 petri_ctlz_u64 petri_cttz_u64 = petri_ctpop_u32 petri_ctlz_u32 petri_cttz_u32;
    u128, u64: petri_ctpop_u128 petri_ctlz_u128 petri_cttz_u128 = petri_ctpop_u64 petri_ctlz_u64 petri_cttz_u64;
}
