//! Any file as a C64 `.prg`.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|file: &[u8]| common::load("fuzz.prg", file, Some(petri_harness::internal::Computer::C64)));
