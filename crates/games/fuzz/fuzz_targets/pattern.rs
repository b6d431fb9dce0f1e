//! Any file as a Life pattern. What is accepted must fit the field.

#![no_main]

use petri_patterns::{Size, parse};

const FIELD: Size = Size { width: 320, height: 192 };

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(pattern) = parse(file, FIELD) {
        assert!(FIELD.holds(pattern.size));
        assert!(pattern.cells.iter().all(|&(x, y)| x < pattern.size.width && y < pattern.size.height));
        _ = pattern.universe();
    }
});
