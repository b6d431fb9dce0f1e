//! The palettes that golden frames may be in.

use petri_machine::Palette;

use super::distance;

/// How far a colour may be from ours: half the range of a channel. That admits the garish palettes of old emulators,
/// and no ramp or shuffle of ours.
const LIKENESS: u32 = 128;

/// How emulators write an ST's levels of 0 to 7: as we and Hatari do, shifted, and stretched to 255.
const ST_LEVELS: [[u8; 8]; 3] =
    [[0, 34, 68, 102, 136, 170, 204, 238], [0, 32, 64, 96, 128, 160, 192, 224], [0, 36, 73, 109, 146, 182, 219, 255]];

/// Whether each colour of a palette is near the one that ours has at its index.
pub fn looks_like(palette: &[u32], ours: &[u32]) -> bool {
    palette.len() == ours.len() && palette.iter().zip(ours).all(|(&a, &b)| distance(a, b) <= LIKENESS.pow(2))
}

/// Writes a picture's levels as we do, if all of them are written in one known way.
pub fn bring_to_st_levels(pixels: &mut [u32]) {
    let level = |way: &[u8; 8], byte: u8| way.iter().position(|&level| level == byte);
    let fits =
        |way: &&[u8; 8]| pixels.iter().flat_map(|pixel| pixel.to_be_bytes()).all(|byte| level(way, byte).is_some());
    if let Some(way) = ST_LEVELS.iter().find(fits).filter(|&way| *way != ST_LEVELS[0]) {
        let ours = |byte| ST_LEVELS[0][level(way, byte).unwrap_or(0)];
        pixels.iter_mut().for_each(|pixel| *pixel = u32::from_be_bytes(pixel.to_be_bytes().map(ours)));
    }
}

/// The first is the one that pictures are brought to. None may ever be dropped, or old golden frames would fail.
/// Those after the second are the colours in screenshots by VICE 3.10.
#[rustfmt::skip]
pub const KNOWN: [Palette; 8] = [
    petri_c64::COLODORE,
    petri_c64::PEPTO,
    // Its defaults for the C64C, for the PAL C64 and for NTSC.
    &[0x000000, 0xffffff, 0xaf3c58, 0x7ef3d6, 0xaa40f5, 0x62d532, 0x2c3dec, 0xffff46,
      0xb7631e, 0x775300, 0xee7b95, 0x626262, 0x949494, 0xb7ff86, 0x7385ff, 0xcdcdcd],
    &[0x000000, 0xffffff, 0xab3c65, 0x87f0cb, 0xb23def, 0x5ed638, 0x3a31ff, 0xffff3b,
      0xb76418, 0x814c00, 0xea79a3, 0x626262, 0x949494, 0xb2ff8d, 0x8178ff, 0xcdcdcd],
    &[0x000000, 0xffffff, 0xae475d, 0x80e9d1, 0x915abc, 0x78bc63, 0x104fa5, 0xfff894,
      0xc36045, 0x8f4400, 0xec859b, 0x626262, 0x949494, 0xccffb7, 0x5897ec, 0xcdcdcd],
    // Its Colodore, with neutral picture settings and with the default ones.
    &[0x000000, 0xffffff, 0x96282e, 0x5bd6ce, 0x9f2dad, 0x41b936, 0x2724c4, 0xeff347,
      0x9f4815, 0x5e3500, 0xda5f66, 0x474747, 0x787878, 0x91ff84, 0x6864ff, 0xaeaeae],
    &[0x000000, 0xffffff, 0xd32831, 0x58ffff, 0xdb29f1, 0x3cf82b, 0x2c27ff, 0xffff29,
      0xdc5404, 0x814000, 0xff6c76, 0x595959, 0x969696, 0xa1ff8d, 0x7d77ff, 0xdadada],
    // Its Pepto, with the default picture settings.
    &[0x000000, 0xffffff, 0x8d412e, 0x81d2e7, 0x9445b7, 0x65b845, 0x422ead, 0xe6fe74,
      0x94621f, 0x584900, 0xcc7d67, 0x555555, 0x878787, 0xb7ff95, 0x8772f9, 0xbababa],
];
