//! Known answers of `crc`.

#![no_std]
#![no_main]

use core::hint::black_box;

use crc::{CRC_16_IBM_3740, CRC_32_ISO_HDLC, CRC_64_XZ, Crc};

petri_guest::entry!(main);

static CRC_16: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);
static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
static CRC_64: Crc<u64> = Crc::<u64>::new(&CRC_64_XZ);

fn main() {
    // The check values of the CRC catalogue.
    let text = black_box(b"123456789");
    assert!(CRC_16.checksum(text) == 0x29b1);
    assert!(CRC_32.checksum(text) == 0xcbf4_3926);
    assert!(CRC_64.checksum(text) == 0x995d_c9bb_df19_39fa);
    petri_guest::println!("ok");
}
