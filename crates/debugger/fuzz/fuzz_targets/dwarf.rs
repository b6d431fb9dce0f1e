//! Any file as an ELF file with debug information. Start the corpus with some from `petri build`.

#![no_main]

use petri_debugger::Debugger;
use petri_session::{Program, Session, Setup};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let program = Program::parse("fuzz.elf".as_ref(), file.to_vec(), None);
    let Ok(mut debugger) = program.and_then(|it| Session::start(it, Setup::default())).map(Debugger::new) else {
        return;
    };
    for command in ["break main", "step 400", "backtrace", "locals", "statics", "expect memory SCORE 0", "back"] {
        _ = debugger.obey(command);
    }
});
