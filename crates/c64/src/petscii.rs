//! Commodore's two character codes as text: PETSCII, which is printed, and screen codes, which are displayed.

/// Screen codes $40 to $7F of the upper-case set, as near as common fonts come.
const GRAPHICS: &str = "─♠│────││╮╰╯└╲╱┌┐●─♥│╭╳○♣│♦┼▒│π◥ ▌▄▔▁▏▒▕▒◤▕├▗└┐▂┌┴┬┤▎▍▐▀▀▃┘▖▝┘▘▚";

/// The character that a screen code shows, in the set with lower case or in the one with graphics.
pub fn screen_character(code: u8, lower_case: bool) -> char {
    // The top bit only reverses the colours.
    match code & 0x7f {
        0x00 => '@',
        letter @ 0x01..=0x1a => char::from(letter - 1 + if lower_case { b'a' } else { b'A' }),
        0x1b => '[',
        0x1c => '£',
        0x1d => ']',
        0x1e => '↑',
        0x1f => '←',
        ascii @ 0x20..=0x3f => ascii.into(),
        capital @ 0x41..=0x5a if lower_case => capital.into(),
        0x64 => '_',
        graphic => GRAPHICS.chars().nth(usize::from(graphic - 0x40)).unwrap_or('▒'),
    }
}

/// The screen code of a character in the set with lower case. A letter of Latin-1 loses its accent.
pub fn screen_code(character: char) -> u8 {
    const FROM_C0: &[u8; 64] = b"AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    let plain = FROM_C0.get((character as usize).wrapping_sub(0xc0)).map_or(character, |&letter| letter.into());
    (0..0x80).find(|&code| screen_character(code, true) == plain).unwrap_or(b'?')
}

/// The character that printing a byte gives. Colours, cursor moves and other controls give none.
pub fn printed_character(byte: u8, lower_case: bool) -> Option<char> {
    let code = match byte {
        0x0d | 0x8d => return Some('\n'),
        0x00..=0x1f | 0x80..=0x9f => return None,
        0x20..=0x3f => byte,
        0x40..=0x5f | 0xa0..=0xbf => byte - 0x40,
        0x60..=0x7f => byte - 0x20,
        0xc0..=0xfe => byte - 0x80,
        0xff => 0x5e,
    };
    Some(screen_character(code, lower_case))
}
