//! The 6502's arithmetic, with the flags that the NMOS chip leaves in decimal mode.

use super::Cpu;

impl Cpu {
    /// Sets N and Z from a result, and hands it on.
    #[inline]
    pub(super) fn tested(&mut self, value: u8) -> u8 {
        self.flags.zero = value == 0;
        self.flags.negative = value & 0x80 != 0;
        value
    }

    #[inline]
    pub(super) fn or(&mut self, value: u8) {
        self.a = self.tested(self.a | value);
    }

    #[inline]
    pub(super) fn and(&mut self, value: u8) {
        self.a = self.tested(self.a & value);
    }

    #[inline]
    pub(super) fn exclusive_or(&mut self, value: u8) {
        self.a = self.tested(self.a ^ value);
    }

    #[inline]
    pub(super) fn test_bits(&mut self, value: u8) {
        self.flags.zero = self.a & value == 0;
        self.flags.negative = value & 0x80 != 0;
        self.flags.overflow = value & 0x40 != 0;
    }

    /// Returns the difference, which `SBX` keeps.
    #[inline]
    pub(super) fn compare(&mut self, register: u8, value: u8) -> u8 {
        self.flags.carry = register >= value;
        self.tested(register.wrapping_sub(value))
    }

    #[inline]
    pub(super) fn increment(&mut self, value: u8) -> u8 {
        self.tested(value.wrapping_add(1))
    }

    #[inline]
    pub(super) fn decrement(&mut self, value: u8) -> u8 {
        self.tested(value.wrapping_sub(1))
    }

    #[inline]
    pub(super) fn shift_left(&mut self, value: u8) -> u8 {
        self.flags.carry = value & 0x80 != 0;
        self.tested(value << 1)
    }

    #[inline]
    pub(super) fn shift_right(&mut self, value: u8) -> u8 {
        self.flags.carry = value & 1 != 0;
        self.tested(value >> 1)
    }

    #[inline]
    pub(super) fn rotate_left(&mut self, value: u8) -> u8 {
        let carry = std::mem::replace(&mut self.flags.carry, value & 0x80 != 0);
        self.tested(value << 1 | u8::from(carry))
    }

    #[inline]
    pub(super) fn rotate_right(&mut self, value: u8) -> u8 {
        let carry = std::mem::replace(&mut self.flags.carry, value & 1 != 0);
        self.tested(value >> 1 | u8::from(carry) << 7)
    }

    #[inline]
    fn add_binary(&mut self, value: u8) {
        let (sum, carry) = self.a.carrying_add(value, self.flags.carry);
        self.flags.overflow = (self.a ^ sum) & (value ^ sum) & 0x80 != 0;
        self.flags.carry = carry;
        self.a = self.tested(sum);
    }

    #[inline]
    pub(super) fn add(&mut self, value: u8) {
        let (a, carry) = (self.a, self.flags.carry);
        self.add_binary(value);
        if self.flags.decimal {
            // Z stays that of the binary sum. N and V are taken between the corrections of the two digits.
            let low = (a & 0x0f) + (value & 0x0f) + u8::from(carry);
            let low = if low > 9 { 0x10 | (low + 6) & 0x0f } else { low };
            let sum = u16::from(a & 0xf0) + u16::from(value & 0xf0) + u16::from(low);
            self.flags.negative = sum & 0x80 != 0;
            self.flags.overflow = (a ^ sum as u8) & (value ^ sum as u8) & 0x80 != 0;
            self.flags.carry = sum >= 0xa0;
            self.a = if self.flags.carry { sum + 0x60 } else { sum } as u8;
        }
    }

    #[inline]
    pub(super) fn subtract(&mut self, value: u8) {
        let low_digit_borrows = self.a & 0x0f < (value & 0x0f) + u8::from(!self.flags.carry);
        self.add_binary(!value);
        if self.flags.decimal {
            // All flags stay those of the binary difference.
            if low_digit_borrows {
                self.a = self.a & 0xf0 | self.a.wrapping_sub(6) & 0x0f;
            }
            if !self.flags.carry {
                self.a = self.a.wrapping_sub(0x60);
            }
        }
    }

    /// `ARR`: AND and ROR, with the adder's flags and decimal correction mixed in.
    #[inline]
    pub(super) fn and_rotate_right(&mut self, value: u8) {
        let masked = self.a & value;
        self.a = self.rotate_right(masked);
        self.flags.overflow = (masked ^ self.a) & 0x40 != 0;
        self.flags.carry = masked & 0x80 != 0;
        if self.flags.decimal {
            if masked & 0x0f >= 0x05 {
                self.a = self.a & 0xf0 | self.a.wrapping_add(6) & 0x0f;
            }
            self.flags.carry = masked >= 0x50;
            if self.flags.carry {
                self.a = self.a.wrapping_add(0x60);
            }
        }
    }
}
