//! The three system fonts, as GEM's font headers describe them. Each has 256 codes, and shapes for ASCII.

use crate::cpu::Volatile;

#[path = "../../../crates/guests/petri-guest/src/art.rs"]
#[allow(dead_code, reason = "only its fonts are needed")]
mod art;

const CODES: usize = 256;
const SMALL_WIDTH: usize = 6;

/// All characters side by side, line by line.
#[repr(C, align(2))]
pub struct Form<const BYTES: usize, const LINES: usize>(pub [[u8; BYTES]; LINES]);

/// From glyphs whose first has the code `first`, and that are as wide as the form makes them.
const fn form<const BYTES: usize, const LINES: usize>(glyphs: &[[u8; LINES]], first: usize) -> Form<BYTES, LINES> {
    let (mut form, width, mut pixel) = ([[0; BYTES]; LINES], BYTES * 8 / CODES, 0);
    while pixel < (128 - first) * width * LINES {
        let (line, x) = (pixel % LINES, first * width + pixel / LINES);
        form[line][x / 8] |= (glyphs[x / width - first][line] << (x % width) & 0x80) >> (x % 8);
        pixel += 1;
    }
    Form(form)
}

static SMALL_FORM: Form<{ CODES * SMALL_WIDTH / 8 }, 6> =
    form(&art::glyphs::<6, 96>(include_str!("small-font.txt")), 32);
pub static MEDIUM_FORM: Form<CODES, 8> =
    form(&art::glyphs::<8, 104>(include_str!("../../../crates/guests/petri-guest/src/c64/font.txt")), 24);
static LARGE_FORM: Form<CODES, 16> =
    form(&art::glyphs::<16, 112>(include_str!("../../../crates/guests/petri-guest/src/st/font.txt")), 32);

/// Where each character starts in a form, and where the last ends.
const fn offsets(width: u16) -> [u16; CODES + 1] {
    let (mut offsets, mut code) = ([0; CODES + 1], 0);
    while code <= CODES {
        offsets[code] = code as u16 * width;
        code += 1;
    }
    offsets
}

static SMALL_OFFSETS: [u16; CODES + 1] = offsets(SMALL_WIDTH as u16);
static OFFSETS: [u16; CODES + 1] = offsets(8);

#[repr(C)]
pub struct Header {
    id: u16,
    points: u16,
    name: [u8; 32],
    codes: [u16; 2],
    /// From the baseline: the top, the ascent, the half line, the descent and the bottom.
    lines: [u16; 5],
    widths: [u16; 2],
    /// For slanting: left and right. Then for thickening and underlining, and the masks of light and slanted text.
    effects: [u16; 6],
    flags: u16,
    horizontal_offsets: u32,
    pub offsets: &'static [u16; CODES + 1],
    pub form: &'static u8,
    form_bytes: u16,
    pub height: u16,
    next: Volatile<u32>,
}

const fn header<const BYTES: usize, const LINES: usize>(points: u16, form: &'static Form<BYTES, LINES>) -> Header {
    /// A system font in the 68000's byte order, with one width.
    const FLAGS: u16 = 0b1101;
    let (width, height) = ((BYTES * 8 / CODES) as u16, LINES as u16);
    let top = height - 1 - height.div_ceil(8);
    Header {
        id: 1,
        points,
        name: *b"Petri system font\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
        codes: [0, CODES as u16 - 1],
        lines: [top, top, top * 2 / 3, height - 1 - top, height - 1 - top],
        widths: [width - 1, width],
        effects: [1, top / 2, 1, 1, 0x5555, 0x5555],
        flags: FLAGS,
        horizontal_offsets: 0,
        offsets: if width == 8 { &OFFSETS } else { &SMALL_OFFSETS },
        form: &form.0[0][0],
        form_bytes: BYTES as u16,
        height,
        next: Volatile::new(0),
    }
}

static SMALL: Header = header(8, &SMALL_FORM);
pub static MEDIUM: Header = header(9, &MEDIUM_FORM);
pub static LARGE: Header = header(10, &LARGE_FORM);
pub static FONTS: [Option<&Header>; 4] = [Some(&SMALL), Some(&MEDIUM), Some(&LARGE), None];
