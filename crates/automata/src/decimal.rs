//! Counters as text, without the cost of `core::fmt` or of a division.

/// The digits of a number, with spaces after them. One that is too long shows as nines.
#[inline(never)]
pub fn decimal<const DIGITS: usize>(mut number: u32) -> [u8; DIGITS] {
    const POWERS: [u32; 8] = [10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
    number = number.min(const { 10u32.pow(DIGITS as u32) - 1 });
    let mut text = [b' '; DIGITS];
    let mut length = 0;
    for &power in &POWERS[POWERS.len() - DIGITS..] {
        let mut digit = b'0';
        if number >= power {
            // Long division in binary. Plain counting would be turned into a call of the general one.
            let (mut part, mut weight) = (8 * power, 8);
            while weight > 0 {
                if number >= part {
                    (number, digit) = (number - part, digit + weight);
                }
                (part, weight) = (part / 2, weight / 2);
            }
        }
        text[length] = digit;
        length += usize::from(length > 0 || digit != b'0');
    }
    text
}
