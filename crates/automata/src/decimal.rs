//! Counters as text, without the cost of `core::fmt` or of a division.

/// The digits of a number, with spaces after them. One that is too long shows as nines.
pub fn decimal<const DIGITS: usize>(mut number: u32) -> [u8; DIGITS] {
    const POWERS: [u32; 8] = [10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
    let mut text = [b' '; DIGITS];
    let mut length = 0;
    for &power in &POWERS[POWERS.len() - DIGITS..] {
        let mut digit = b'0';
        while number >= power && digit < b'9' {
            number -= power;
            digit += 1;
        }
        text[length] = digit;
        length += usize::from(length > 0 || digit != b'0');
    }
    text
}
