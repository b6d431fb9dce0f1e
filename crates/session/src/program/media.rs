//! The names of disk and tape images, for files that are too damaged to be known by their content.

use std::path::Path;

const UNSUPPORTED: [&str; 7] = ["d71", "x64", "p64", "tap", "stx", "dim", "ipf"];

pub fn has_extension(name: &Path, wanted: &str) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_named_c64_disk(name: &Path) -> bool {
    ["d64", "g64", "d81"].iter().any(|kind| has_extension(name, kind))
}

/// Why a file is refused, if it is an image of a kind that no machine reads, or lacks the signature of its kind.
pub fn objection(name: &Path, file: &[u8]) -> Option<String> {
    let by_signature = file.starts_with(b"C64-TAPE-RAW").then_some("tap");
    if let Some(kind) = UNSUPPORTED.into_iter().find(|kind| has_extension(name, kind)).or(by_signature) {
        return Some(format!(".{kind} images are not supported; .d64, .g64, .d81, .t64, .st and .msa are"));
    }
    (has_extension(name, "t64") && !petri_c64::Program::is_container(file))
        .then(|| "damaged tape image: it does not start with the signature of a .t64".to_owned())
}
