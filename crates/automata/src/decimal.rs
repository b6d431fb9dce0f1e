//! Counters as text, without the cost of `core::fmt` or of a division.

/// The digits of a number, with spaces after them. One that is too long shows as nines.
#[inline(never)]
pub fn decimal<const DIGITS: usize>(number: u32) -> [u8; DIGITS] {
    let (mut text, mut length) = ([b' '; DIGITS], 0u8);
    let mut add = |digit: u8, is_last: bool| {
        if length > 0 || digit > 0 || is_last {
            text.get_mut(usize::from(length)).into_iter().for_each(|place| *place = b'0' + digit);
            length += 1;
        }
    };
    let mut number = number.min(const { 10u32.pow(DIGITS as u32) - 1 });
    if number >= 10_000 {
        for &power in &[10_000_000, 1_000_000, 100_000, 10_000] {
            add(take(&mut number, power, u32::checked_sub), false);
        }
    }
    // The last four digits take half as long in 16 bits.
    let mut number = number as u16;
    for &power in &[1000, 100, 10] {
        add(take(&mut number, power, u16::checked_sub), false);
    }
    add(number as u8, true);
    text
}

/// Takes `power` away as often as it goes, and returns how often.
#[inline(always)]
fn take<T: Copy>(number: &mut T, power: T, subtract: impl Fn(T, T) -> Option<T>) -> u8 {
    let mut count = 0;
    while let Some(rest) = subtract(*number, power) {
        (*number, count) = (rest, count + 1);
    }
    count
}
