//! Any bytes as a `.g64`, and from the directory's track on in a `.d64` and a `.d81`, whose files are then read and written.

#![no_main]

mod common;

use petri_media::{Disk, FileKind, FileName};

/// Where the directory's track starts in an image, and the size of that.
const LAYOUTS: [(usize, usize); 3] = [(0x16500, 174_848), (0x16500, 197_376), (0x61800, 819_200)];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some((&kind, bytes)) = file.split_first() else { return };
    let image = match LAYOUTS.get(usize::from(kind % 4)) {
        Some(&(directory, size)) => {
            let mut image = [&vec![0; directory], bytes].concat();
            image.resize(size, 0);
            image
        }
        None => [b"GCR-1541", bytes].concat(),
    };
    common::load("fuzz.d64", &image, None);
    let Ok(mut disk) = Disk::parse(&image) else { return };
    for entry in disk.entries().flatten().take(4).collect::<Vec<_>>() {
        _ = (disk.read_file(&entry), disk.remove_file(&entry));
    }
    _ = (disk.add_file(&FileName::from_text("new"), FileKind::Program, bytes), disk.validate());
    Disk::parse(&disk.to_bytes()).expect("what is written can be read");
});
