use std::collections::BTreeMap;

use petri_media::{Block, Disk, DiskFormat, Error, Fault, FileKind, FileName, HALF_TRACKS};

const FORMATS: [DiskFormat; 3] = [DiskFormat::D64, DiskFormat::G64, DiskFormat::D81];
/// Where tracks 17 and 18 start in a `.d64`.
const TRACK_17: usize = 0x15000;
const TRACK_18: usize = 0x16500;

fn name(text: &str) -> FileName {
    FileName::from_text(text)
}

fn with_game(format: DiskFormat) -> Disk {
    let mut disk = Disk::new(format, &name("demo"), *b"ID");
    disk.add_file(&name("game"), FileKind::Program, &[7; 600]).unwrap();
    disk
}

fn first_file(image: &[u8]) -> Result<Vec<u8>, Error> {
    let disk = Disk::parse(image)?;
    disk.read_file(&disk.files()?[0])
}

#[test]
fn a_new_disk_is_laid_out_as_a_drive_does_it() {
    let image = with_game(DiskFormat::D64).to_bytes();
    assert_eq!(image.len(), 174_848);
    assert_eq!(&image[TRACK_18..][..8], [18, 1, b'A', 0, 21, 0xff, 0xff, 0x1f]);
    assert_eq!(&image[TRACK_18 + 0xa0..][..7], b"\xa0\xa0ID\xa02A");
    assert_eq!(&image[TRACK_18 + 0x100..][..10], b"\0\xff\x82\x11\0GAME\xa0");
    let links = [0, 10, 20].map(|sector| &image[TRACK_17 + 256 * sector..][..2]);
    assert_eq!(links, [[17, 10], [17, 20], [0, 93]]);
    assert_eq!(FORMATS.map(|format| with_game(format).blocks_free()), [Ok(661), Ok(661), Ok(3157)]);
}

#[test]
fn names_match_patterns() {
    let matches = |pattern: &str| name("level 12").matches(pattern.as_bytes());
    assert!(["LEVEL 12", "*", "L*", "LEVEL ??", "LEVEL 12*", "L*X"].into_iter().all(matches));
    assert!(!["LEVEL", "LEVEL 123", "LEVEL 12?", "", "M*"].into_iter().any(matches));
    assert!(FileName::new(b"\xc7AME ").matches_text("Game"));
}

#[test]
fn every_size_of_d64_is_read_and_written_back_unchanged() {
    for size in [174_848, 175_531, 196_608, 197_376, 205_312, 206_114] {
        let mut image = with_game(DiskFormat::D64).to_bytes();
        image.resize(size, 1);
        assert_eq!(first_file(&image), Ok(vec![7; 600]));
        assert!(Disk::parse(&image).unwrap().to_bytes() == image);
        assert_eq!(Disk::parse(&image[1..]), Err(Error::DiskSize(size - 1)));
    }
}

#[test]
fn a_chain_that_loops_or_leaves_the_disk_is_an_error() {
    let linked = |link: [u8; 2]| {
        let mut image = with_game(DiskFormat::D64).to_bytes();
        image[TRACK_17 + 10 * 256..][..2].copy_from_slice(&link);
        first_file(&image)
    };
    assert_eq!(linked([17, 0]), Err(Error::Loop(Block::new(17, 0))));
    assert_eq!(linked([17, 21]), Err(Error::NoSuchBlock(Block::new(17, 21))));
    assert_eq!(linked([36, 0]), Err(Error::NoSuchBlock(Block::new(36, 0))));
}

#[test]
fn a_header_is_written_in_the_drives_code() {
    // $08, the checksum $1F, sector 0 and track 18, and then "DI" and two of $0F.
    let header = [0xff, 0x52, 0x57, 0x55, 0x29, 0x72, 0x73, 0x9d, 0x95, 0x55, 0x55];
    let track = with_game(DiskFormat::D64).track(34);
    assert_eq!(track.as_bytes().len(), 7142);
    assert!(track.as_bytes().windows(header.len()).any(|bytes| bytes == header));
}

#[test]
fn error_bytes_survive_being_recorded_as_bits() {
    let mut image = with_game(DiskFormat::D64).to_bytes();
    image.extend([2, 4, 5, 9, 11].into_iter().chain([1; 16]).chain([3; 21]));
    image.resize(175_531, 1);
    let mut disk = Disk::parse(&image).unwrap();
    (0..HALF_TRACKS).for_each(|half_track| disk.record(half_track, disk.track(half_track)));
    assert_eq!(disk.read(Block::new(1, 2)), Err(Error::Unreadable(Block::new(1, 2), Fault::DataChecksum)));
    assert!(disk.to_bytes() == image);
}

#[test]
fn random_changes_leave_the_files_that_a_plain_map_would_hold() {
    let mut random = fastrand::Rng::with_seed(1541);
    for format in FORMATS {
        let mut disk = Disk::parse(&Disk::new(format, &name("x"), *b"01").to_bytes()).unwrap();
        let (empty, mut model) = (disk.blocks_free().unwrap(), BTreeMap::new());
        let blocks = |bytes: &Vec<u8>| bytes.len().div_ceil(254).max(1) as u16;
        for _ in 0..60 {
            let name = name(&random.u8(..30).to_string());
            if model.remove(&name).is_some() {
                disk.remove_file(disk.files().unwrap().iter().find(|entry| entry.name == name).unwrap()).unwrap();
                continue;
            }
            let length = random.choice([0, 254, 255, 3000, 40_000]).unwrap();
            let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(length).collect();
            let fits = blocks(&bytes) <= disk.blocks_free().unwrap();
            assert_eq!(disk.add_file(&name, FileKind::Sequential, &bytes).is_ok(), fits);
            model.extend(fits.then_some((name, bytes)));
        }
        let disk = Disk::parse(&disk.to_bytes()).unwrap();
        let files =
            disk.files().unwrap().into_iter().map(|entry| (entry.name.clone(), disk.read_file(&entry).unwrap()));
        assert!(files.collect::<BTreeMap<_, _>>() == model);
        assert_eq!(disk.blocks_free(), Ok(empty - model.values().map(blocks).sum::<u16>()));
    }
}

#[test]
fn a_damaged_disk_takes_a_file_whole_or_stays_as_it_was() {
    for format in FORMATS {
        let image = with_game(format).to_bytes();
        // The damage is to the directory's track, or to a G64's tables.
        let start = [TRACK_18, 0, 0x61800][format as usize];
        for rest in crate::mutations(&image[start..], 150) {
            let Ok(mut disk) = Disk::parse(&[&image[..start], &rest].concat()) else { continue };
            disk.entries().flatten().for_each(|entry| _ = disk.read_file(&entry));
            let before = disk.clone();
            match disk.add_file(&name("new"), FileKind::Program, &[1; 300]) {
                Ok(()) => assert!(disk.entries().flatten().any(|entry| disk.read_file(&entry) == Ok(vec![1; 300]))),
                Err(_) => assert_eq!(disk, before),
            }
            _ = disk.validate();
        }
    }
}
