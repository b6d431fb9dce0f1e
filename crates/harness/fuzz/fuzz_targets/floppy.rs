//! Any file as a `.msa`, and as the start of a `.st`, whose files are then read and written.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    common::load("fuzz.msa", file, None);
    let mut image = file.to_vec();
    image.resize(368_640, 0);
    let Ok(mut floppy) = petri_media::Floppy::parse(&image) else { return };
    for entry in floppy.list("").unwrap_or_default().iter().take(4) {
        _ = (floppy.list(&entry.name), floppy.read_file(&entry.name, 0, u32::MAX), floppy.remove(&entry.name));
    }
    _ = floppy.add_file("AUTO/NEW.PRG", file);
});
