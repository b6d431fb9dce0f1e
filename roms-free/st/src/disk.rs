//! `Protobt`. The other sector calls are the host's.

use crate::call::Call;
use crate::cpu::At;

/// TOS runs a boot sector whose words add up to this.
const BOOT_CHECKSUM: u16 = 0x1234;
const WORDS: u32 = 256;
const SERIAL_NUMBER: u32 = 8;
const PARAMETERS: u32 = 11;

/// The parameters of 40 and of 80 tracks, each with one side and with two.
static DISK_KINDS: [[u8; 19]; 4] = [
    [0, 2, 1, 1, 0, 2, 64, 0, 0x68, 1, 0xFC, 2, 0, 9, 0, 1, 0, 0, 0],
    [0, 2, 2, 1, 0, 2, 112, 0, 0xD0, 2, 0xFD, 2, 0, 9, 0, 2, 0, 0, 0],
    [0, 2, 2, 1, 0, 2, 112, 0, 0xD0, 2, 0xF8, 5, 0, 9, 0, 1, 0, 0, 0],
    [0, 2, 2, 1, 0, 2, 112, 0, 0xA0, 5, 0xF9, 5, 0, 9, 0, 2, 0, 0, 0],
];

/// Fills in a boot sector. A serial number of more than 24 bits stands for a random one.
pub fn make_boot_sector(call: Call, random: u32) {
    let (sector, words) = (At::<u8>::new(call.long(2)), At::<u16>::new(call.long(2)));
    let store = |offset: u32, bytes: &[u8]| (offset..).zip(bytes).for_each(|(at, &byte)| sector.nth(at).set(byte));
    let sum = |count: u32| (0..count).fold(0u16, |sum, index| sum.wrapping_add(words.nth(index).get()));
    let boots = call.setting(12).map_or(sum(WORDS) == BOOT_CHECKSUM, |boots| boots != 0);
    if let Some(serial) = call.address_setting(6) {
        store(SERIAL_NUMBER, &if serial >> 24 == 0 { serial } else { random }.to_le_bytes()[..3]);
    }
    if let Some(parameters) = DISK_KINDS.get(usize::from(call.word(10))) {
        store(PARAMETERS, parameters);
    }
    words.nth(WORDS - 1).set(BOOT_CHECKSUM.wrapping_sub(sum(WORDS - 1)).wrapping_add((!boots).into()));
}
