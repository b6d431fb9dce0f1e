//! Any file as a C64 `.prg` or `.crt`: loaded, listed, and run for a frame.

#![no_main]

use petri_harness::internal::{Computer, Program, Session, Setup, write_listing};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(program) = Program::parse("fuzz.prg".as_ref(), file.to_vec(), Some(Computer::C64)) else { return };
    _ = write_listing(&program, |_| Ok(()));
    _ = Session::start(program, Setup::default()).and_then(|mut session| session.run_frame());
});
