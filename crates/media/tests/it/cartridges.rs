use petri_media::{Cartridge, CartridgeKind, Chip, ChipKind, Error};

fn magic_desk() -> Cartridge {
    let chip = |bank| Chip { kind: ChipKind::Rom, bank, address: 0x8000, bytes: vec![bank as u8; 0x2000] };
    Cartridge { kind: CartridgeKind::MagicDesk, name: "GAME".to_owned(), chips: vec![chip(1), chip(0)] }
}

#[test]
fn a_cartridge_is_written_as_the_format_says_and_read_back() {
    let file = magic_desk().to_bytes();
    assert_eq!(&file[..0x24], b"C64 CARTRIDGE   \0\0\0\x40\x01\0\0\x13\0\x01\0\0\0\0\0\0GAME");
    assert_eq!(&file[0x40..0x51], b"CHIP\0\0\x20\x10\0\0\0\x01\x80\0\x20\0\x01");
    assert_eq!(Cartridge::parse(&file), Ok(magic_desk()));
    assert_eq!(Cartridge::parse(&[file, vec![0x1a; 100]].concat()), Ok(magic_desk()));
}

#[test]
fn a_bank_that_the_hardware_cannot_select_is_refused() {
    let mut cartridge = magic_desk();
    cartridge.chips[1].bank = 128;
    assert!(matches!(Cartridge::parse(&cartridge.to_bytes()), Err(Error::Damaged { offset: 0x2050, .. })));
}

#[test]
fn whatever_is_read_from_a_damaged_cartridge_can_be_written_and_read_again() {
    for cartridge in crate::mutations(&magic_desk().to_bytes(), 3000).flat_map(|file| Cartridge::parse(&file)) {
        assert_eq!(Cartridge::parse(&cartridge.to_bytes()), Ok(cartridge));
    }
}
