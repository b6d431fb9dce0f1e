use petri_media::{Error, Tape};

/// Two programs at $0801, of three bytes and of two, that claim this end address.
fn tape(end: u16) -> Vec<u8> {
    let mut file = b"C64S tape image file".to_vec();
    file.resize(0x20, 0);
    file.extend(b"\x00\x01\x03\x00\x00\x00\x00\x00DEMO                    ");
    for (name, offset) in [(b"ONE             ", 0xa0), (b"TWO             ", 0xa3)] {
        file.extend([&[1, 0x82, 1, 8][..], &end.to_le_bytes(), &[0, 0, offset, 0, 0, 0, 0, 0, 0, 0], name].concat());
    }
    file.resize(0xa0, 0);
    [file, vec![1, 2, 3, 4, 5]].concat()
}

fn contents(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    Tape::parse(file).unwrap().files.iter().map(|file| (file.name.to_string(), file.bytes.to_vec())).collect()
}

#[test]
fn a_wrong_end_address_gives_way_to_what_the_file_holds() {
    for end in [0x0804, 0xc3c6, 0] {
        assert_eq!(contents(&tape(end)), [("ONE".into(), vec![1, 8, 1, 2, 3]), ("TWO".into(), vec![1, 8, 4, 5])]);
    }
    assert_eq!(contents(&tape(0x0802))[0].1, [1, 8, 1]);
}

#[test]
fn only_an_end_address_that_may_be_right_tells_that_bytes_are_missing() {
    assert_eq!(
        [0x0803, 0x0805, 0xc3c6, 0, 0x0903].map(|end| Tape::parse(&tape(end)).unwrap().missing_bytes),
        [0, 0, 0, 0, 256]
    );
}

#[test]
fn a_slot_that_is_marked_as_used_and_has_no_addresses_is_spare() {
    let mut file = tape(0x0804);
    (file[0x80], file[0x88]) = (1, file.len() as u8);
    assert_eq!(contents(&file), contents(&tape(0x0804)));
}

#[test]
fn a_tape_that_lacks_a_file_is_damaged() {
    assert!(Tape::is_in(&tape(0)) && !Tape::is_in(b"C64-TAPE-RAW") && !Tape::is_in(b"C64 CARTRIDGE   "));
    assert!(matches!(Tape::parse(&tape(0)[..0xa2]), Err(Error::Damaged { offset: 0x60, .. })));
}

#[test]
fn every_program_of_a_damaged_tape_fits_in_memory() {
    for tape in crate::mutations(&tape(0xc3c6), 5000).flat_map(|file| Tape::parse(&file)) {
        for file in tape.files {
            assert!(usize::from(u16::from_le_bytes([file.bytes[0], file.bytes[1]])) + file.bytes.len() - 2 <= 0x1_0000);
        }
    }
}
