//! Any file as a GEMDOS program with a symbol table.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"\x60\x1a") {
        common::load("fuzz.tos", file, None);
    }
});
