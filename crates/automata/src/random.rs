//! Random numbers.

/// Marsaglia's 32-bit xorshift, with shifts that are nearly whole bytes, for the 6502's sake.
#[derive(Clone)]
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        let mut random = Self(0x9E37_79B9);
        random.stir(seed);
        random
    }

    /// Mixes something in, so that similar values lead to unrelated numbers.
    pub fn stir(&mut self, value: u32) {
        for _ in 0..4 {
            self.0 = self.0.wrapping_add(value).rotate_left(16).max(1);
            self.advance();
        }
    }

    pub fn bits(&mut self) -> u32 {
        self.advance();
        // The sum hides that each bit depends linearly on a few before it.
        self.0.wrapping_add(self.0 >> 16)
    }

    pub fn word(&mut self) -> u16 {
        self.bits() as u16
    }

    pub fn byte(&mut self) -> u8 {
        (self.word() >> 8) as u8
    }

    /// A number from 0 to one less than `bound`.
    pub fn below(&mut self, bound: u16) -> u16 {
        ((u32::from(self.word()) * u32::from(bound)) >> 16) as u16
    }

    fn advance(&mut self) {
        self.0 ^= self.0 << 8;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 23;
    }
}

/// The generator of the original Life. It repeats after 150 numbers at most.
pub struct ClassicRandom(u16);

impl ClassicRandom {
    const MODULUS: u32 = 32767;

    pub fn new(seed: u32) -> Self {
        Self((seed % Self::MODULUS) as u16)
    }

    /// A number from 0 to one less than `bound`, which is not 0.
    pub fn below(&mut self, bound: u16) -> u16 {
        self.0 = ((u32::from(self.0) * 899 + 123) % Self::MODULUS) as u16;
        self.0 % bound
    }
}
