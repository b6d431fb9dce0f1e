//! Disk and tape images, which are recognised only to be refused by name.

use std::path::Path;

const EXTENSIONS: [&str; 11] = ["d64", "d71", "d81", "g64", "x64", "t64", "tap", "st", "msa", "stx", "dim"];
/// The sizes of 35-track and 40-track `.d64` files, with and without error bytes, and of common `.st` files.
const SIZES: [(usize, &str); 6] =
    [(174_848, "d64"), (175_531, "d64"), (196_608, "d64"), (197_376, "d64"), (368_640, "st"), (737_280, "st")];
const SIGNATURES: [(&[u8], &str); 5] = [
    (b"C64S tape", "t64"),
    (b"C64 tape", "t64"),
    (b"C64-TAPE-RAW", "tap"),
    (b"GCR-1541", "g64"),
    (b"\x0e\x0f\x00", "msa"),
];

/// The usual extension of the kind of image that a file is.
pub fn kind(name: &Path, file: &[u8]) -> Option<&'static str> {
    let extension = name.extension().unwrap_or_default();
    let by_name = EXTENSIONS.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind));
    let by_signature = SIGNATURES.into_iter().find_map(|(start, kind)| file.starts_with(start).then_some(kind));
    let by_size = SIZES.into_iter().find_map(|(size, kind)| (size == file.len()).then_some(kind));
    by_name.or(by_signature).or(by_size.filter(|_| !petri_st::is_program(file)))
}
