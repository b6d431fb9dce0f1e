//! Users' text: decoding it, reading its numbers, and quoting it in messages.

/// Messages show, and compare, no more of a word than this.
const LONGEST_WORD: usize = 60;

/// Text as editors save it: UTF-8 or UTF-16 with or without a byte order mark, or Latin-1, and any line ends.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, 1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, 0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), str::to_owned),
    };
    // DOS editors end a file with Control-Z.
    text.trim_end_matches('\u{1a}')
        .replace('\u{feff}', "")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// A number as scripts and the debugger take it: decimal, or hexadecimal after `$` or `0x`.
pub fn parse_number(word: &str) -> Option<u64> {
    let word = word.replace('_', "").to_lowercase();
    match word.strip_prefix('$').or(word.strip_prefix("0x")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

/// "; did you mean …?", if one of the candidates is close to a word.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.chars().take(LONGEST_WORD).collect::<String>().to_lowercase();
    let near = candidates.into_iter().map(|known| (strsim::damerau_levenshtein(&word, &known.to_lowercase()), known));
    let best = near
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= word.chars().count().div_ceil(3));
    best.map_or_else(String::new, |(_, known)| format!("; did you mean `{known}`?"))
}

/// A user's word as a message quotes it: short, and with nothing in it that a terminal would obey.
pub fn quoted(word: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let start: String = word.chars().take(LONGEST_WORD).map(shown).collect();
    format!("`{start}{}`", if word.chars().count() > LONGEST_WORD { "…" } else { "" })
}
