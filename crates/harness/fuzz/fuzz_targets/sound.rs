//! Any file as a golden sound, which must equal itself.

#![no_main]

use petri_harness::internal::{decode_sound, sound_difference};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(samples) = decode_sound("fuzz.wav".as_ref(), file) {
        assert_eq!(sound_difference(&samples, &samples), None);
    }
});
