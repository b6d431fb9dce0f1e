//! Any file as ELF.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"\x7fELF") {
        common::load("fuzz.elf", file, None);
    }
});
