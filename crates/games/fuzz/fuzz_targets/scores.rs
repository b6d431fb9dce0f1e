//! Any file as `KILLER.DAT`. What is accepted must be written so that it reads the same.

#![no_main]

use petri_automata::killer::scores::{FILE_BYTES, Table};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = Table::decode(file);
    // Chance would seldom get past the checksum, so try a right one too.
    let Some(body) = file.get(..FILE_BYTES - 2) else { return };
    let shift = |crc: u16, _| crc << 1 ^ ((crc >> 15) * 0x1021);
    let crc = body.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift));
    if let Ok(table) = Table::decode(&[body, &crc.to_be_bytes()].concat()) {
        assert_eq!(Table::decode(&table.encode()), Ok(table));
    }
});
