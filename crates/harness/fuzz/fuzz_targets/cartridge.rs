//! Any bytes after the signature of a `.crt`.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|rest: &[u8]| common::load("fuzz.crt", &[b"C64 CARTRIDGE   ", rest].concat(), None));
