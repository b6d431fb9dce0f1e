//! Any bytes after either signature of a `.sid`.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|rest: &[u8]| {
    for signature in [b"PSID", b"RSID"] {
        common::load("fuzz.sid", &[signature, rest].concat(), None);
    }
});
