//! Any bytes after the signature of a `.t64`.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|rest: &[u8]| common::load("fuzz.t64", &[b"C64S tape", rest].concat(), None));
