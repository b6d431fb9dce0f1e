struct Random(u16);

impl Random {
    fn next(&mut self) -> u8 {
        self.0 = self.0.wrapping_mul(5).wrapping_add(12345);
        (self.0 >> 8) as u8
    }
}
