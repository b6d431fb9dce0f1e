//! Any file as a label file, or as cc65's debug file.

#![no_main]

use petri_harness::internal::{Computer, Program};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = Program::none(Computer::C64, "fuzz".as_ref()).take_symbols("fuzz.lbl".as_ref(), file);
});
