//! The C64's character ROM, made from a sheet of drawn glyphs.

type Glyph = [u8; 8];

/// Screen codes that the set with lower case draws differently, besides the letters.
const OTHER_SYMBOLS: [usize; 4] = [94, 95, 105, 122];

/// Both character sets, each followed by its reversed copy.
pub fn character_rom(sheet: &str) -> Vec<u8> {
    let glyphs = read_sheet(sheet);
    let (graphics, replacements) = glyphs.split_at(128);
    let mut lower_case = graphics.to_vec();
    lower_case[65..=90].copy_from_slice(&graphics[1..=26]);
    for (code, glyph) in (1..=26).chain(OTHER_SYMBOLS).zip(replacements) {
        lower_case[code] = *glyph;
    }
    let with_reversed = |set: &[Glyph]| [set.concat(), set.concat().iter().map(|row| !row).collect()].concat();
    [with_reversed(graphics), with_reversed(&lower_case)].concat()
}

/// Glyphs stand side by side in bands of eight lines, with `#` for a set pixel.
fn read_sheet(sheet: &str) -> Vec<Glyph> {
    let row = |text: &str| text.bytes().fold(0, |bits, pixel| bits << 1 | u8::from(pixel == b'#'));
    let drawn = sheet.lines().filter(|line| line.starts_with(['.', '#']));
    let lines: Vec<Vec<u8>> = drawn.map(|line| line.split_whitespace().map(row).collect()).collect();
    lines.chunks(8).flat_map(|band| (0..band[0].len()).map(|glyph| std::array::from_fn(|y| band[y][glyph]))).collect()
}
