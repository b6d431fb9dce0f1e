//! Any file as ELF: loaded on its machine, and listed with its symbols.

#![no_main]

use petri_harness::internal::{Program, Session, Setup, write_listing};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(b"\x7fELF")
        && let Ok(program) = Program::parse("fuzz.elf".as_ref(), file.to_vec(), None)
    {
        _ = write_listing(&program, |_| Ok(()));
        _ = Session::start(program, Setup::default());
    }
});
