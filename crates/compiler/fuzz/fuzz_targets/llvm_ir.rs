#![no_main]

use petri_compiler::{Target, stages};

libfuzzer_sys::fuzz_target!(|text: &str| {
    stages::read(text, if text.contains("addrspace") { Target::C64 } else { Target::St });
});
