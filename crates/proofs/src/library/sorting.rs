//! What the sorting suite needs beyond the facade. It stands in for `std`, `rand` and `rand_xorshift` at once, and is
//! compiled for the machines. None of it is under test: it only makes the lists that are sorted.

#![no_std]

pub use facade::*;

pub mod env {
    pub fn var(_: &str) -> Result<facade::string::String, ()> {
        Err(())
    }
}

pub mod fs {
    pub fn write<P, T>(_: P, _: T) -> Result<(), ()> {
        Err(())
    }
}

pub mod hash {
    pub use core::hash::*;

    pub type RandomState = BuildHasherDefault<SipHasher>;
}

pub mod sync {
    pub struct OnceLock<T>(core::cell::OnceCell<T>);

    // SAFETY: the tests have no threads and no handlers.
    unsafe impl<T> Sync for OnceLock<T> {}

    impl<T> OnceLock<T> {
        pub const fn new() -> Self {
            Self(core::cell::OnceCell::new())
        }

        pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
            self.0.get_or_init(make)
        }
    }
}

pub mod panic {
    pub use core::panic::*;

    /// Nothing unwinds. The driver tells by these lines whether a panic would have been caught.
    pub fn catch_unwind<T>(work: impl FnOnce() -> T) -> Result<T, ()> {
        petri_guest::println!("catching");
        let result = work();
        petri_guest::println!("not catching");
        Ok(result)
    }
}

pub mod prelude {
    pub use crate::distr::Distribution;
    pub use crate::{Rng, SeedableRng};

    pub mod rust_2024 {
        pub use facade::prelude::rust_2024::*;

        pub use crate::Logarithms;
    }
}

/// To about six digits, for positive numbers.
pub trait Logarithms: Copy + Into<f64> {
    fn log2(self) -> f64 {
        let bits = (self.into() as f32).to_bits();
        let (exponent, mantissa) = ((bits >> 23) as i16 - 127, f32::from_bits(bits & 0x7f_ffff | 127 << 23));
        let ratio = (mantissa - 1.0) / (mantissa + 1.0);
        let series =
            [9.0, 7.0, 5.0, 3.0, 1.0].map(f32::recip).into_iter().fold(0.0, |sum, it| sum * ratio * ratio + it);
        (f32::from(exponent) + 2.0 * core::f32::consts::LOG2_E * ratio * series).into()
    }

    fn ln(self) -> f64 {
        self.log2() * core::f64::consts::LN_2
    }

    fn log(self, base: f64) -> f64 {
        self.log2() / base.log2()
    }

    fn ln_1p(self) -> f64 {
        (self.into() + 1.0).ln()
    }

    fn exp(self) -> f64 {
        let power = self.into() as f32 * core::f32::consts::LOG2_E;
        let (whole, rest) = (power as i8, (power - f32::from(power as i8)) * core::f32::consts::LN_2);
        let series = [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0].into_iter().fold(1.0, |sum, it| 1.0 + sum * rest / it);
        (series * f32::from_bits(((i32::from(whole) + 127) as u32) << 23)).into()
    }

    fn exp_m1(self) -> f64 {
        self.exp() - 1.0
    }

    fn round(self) -> f64 {
        ((self.into() + 0.5) as u32).into()
    }
}

impl Logarithms for f64 {}

/// Marsaglia's generator of 32 bits.
pub struct XorShiftRng(u32);

pub trait SeedableRng {
    fn seed_from_u64(seed: u64) -> Self;
}

impl SeedableRng for XorShiftRng {
    fn seed_from_u64(seed: u64) -> Self {
        Self(seed as u32 | 1)
    }
}

pub trait Random {
    fn from_bits(bits: u32) -> Self;
}

impl Random for i32 {
    fn from_bits(bits: u32) -> Self {
        bits as i32
    }
}

impl Random for f64 {
    fn from_bits(bits: u32) -> Self {
        f64::from_bits(1023 << 52 | u64::from(bits) << 20) - 1.0
    }
}

pub trait Rng {
    fn random<T: Random>(&mut self) -> T;

    fn random_iter<T: Random>(mut self) -> impl Iterator<Item = T>
    where
        Self: Sized,
    {
        core::iter::repeat_with(move || self.random())
    }

    fn sample_iter<T>(mut self, distribution: impl distr::Distribution<T>) -> impl Iterator<Item = T>
    where
        Self: Sized,
    {
        core::iter::repeat_with(move || distribution.sample(&mut self))
    }
}

impl Rng for XorShiftRng {
    fn random<T: Random>(&mut self) -> T {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        T::from_bits(self.0)
    }
}

pub mod distr {
    use core::ops::{Range, RangeInclusive};

    use crate::Rng;

    pub trait Distribution<T> {
        fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T;
    }

    pub struct Uniform<T>(Range<T>);

    impl From<Range<i32>> for Uniform<i32> {
        fn from(range: Range<i32>) -> Self {
            Self(range)
        }
    }

    impl From<RangeInclusive<i32>> for Uniform<i32> {
        fn from(range: RangeInclusive<i32>) -> Self {
            Self(*range.start()..range.end() + 1)
        }
    }

    impl Distribution<i32> for Uniform<i32> {
        fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> i32 {
            self.0.start + (rng.random::<i32>() as u32 % self.0.end.abs_diff(self.0.start)) as i32
        }
    }
}
