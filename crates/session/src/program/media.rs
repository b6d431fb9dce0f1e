//! The disk and tape images that are recognised only to be refused by name.

use std::path::Path;

const EXTENSIONS: [&str; 9] = ["d64", "d71", "d81", "g64", "x64", "t64", "tap", "stx", "dim"];
/// The sizes of 35-track and 40-track `.d64` files, with and without error bytes.
const SIZES: [(usize, &str); 4] = [(174_848, "d64"), (175_531, "d64"), (196_608, "d64"), (197_376, "d64")];
const SIGNATURES: [(&[u8], &str); 4] =
    [(b"C64S tape", "t64"), (b"C64 tape", "t64"), (b"C64-TAPE-RAW", "tap"), (b"GCR-1541", "g64")];

/// The usual extension of the kind of image that a file is.
pub fn kind(name: &Path, file: &[u8]) -> Option<&'static str> {
    let extension = name.extension().unwrap_or_default();
    let by_name = EXTENSIONS.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind));
    let by_signature = SIGNATURES.into_iter().find_map(|(start, kind)| file.starts_with(start).then_some(kind));
    let by_size = SIZES.into_iter().find_map(|(size, kind)| (size == file.len()).then_some(kind));
    by_name.or(by_signature).or(by_size.filter(|_| !petri_st::is_program(file)))
}
