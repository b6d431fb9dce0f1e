//! Any file as a script. It is only read: playing it would write wherever it says.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = petri_harness::internal::Script::parse("fuzz.petri".as_ref(), file);
});
