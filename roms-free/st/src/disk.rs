//! The hooks of disk drivers, and `Protobt`. The other sector calls are the host's.

use crate::call::Call;
use crate::cpu::{At, Volatile, address_of, do_nothing};
use crate::host::{self, protocol};

/// A RAM disk or a hard disk's driver puts its own routines here. Virus guards require that they point into the ROM.
const START_HOOK: At<u32> = At::new(0x46A);
pub const PARAMETERS_HOOK: At<u32> = At::new(0x472);
pub const SECTOR_HOOK: At<u32> = At::new(0x476);
const BOOT_HOOK: At<u32> = At::new(0x47A);
pub const CHANGE_HOOK: At<u32> = At::new(0x47E);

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

/// What `Getbpb` points at.
static PARAMETER_BLOCK: [Volatile<u16>; 9] = [const { Volatile::new(0) }; _];

unsafe extern "C" {
    fn parameters_hook();
    fn sector_hook();
    fn change_hook();
    fn call_hook(routine: u32, arguments: u32) -> i32;
}

pub fn start() {
    PARAMETERS_HOOK.set(address_of!(parameters_hook));
    SECTOR_HOOK.set(address_of!(sector_hook));
    CHANGE_HOOK.set(address_of!(change_hook));
    [START_HOOK, BOOT_HOOK].into_iter().for_each(|hook| hook.set(address_of!(do_nothing)));
}

pub fn has_other_driver() -> bool {
    SECTOR_HOOK.get() != address_of!(sector_hook)
}

/// Hands a BIOS call to the routine in a hook.
pub fn through(hook: At<u32>, call: Call) -> i32 {
    // SAFETY: the hook is ours, or a guest's that takes the consequences.
    unsafe { call_hook(hook.get(), call.address() + 2) }
}

#[unsafe(no_mangle)]
extern "C" fn serve_disk(call: Call) -> i32 {
    host::command(protocol::BIOS_DISK, call.address(), PARAMETER_BLOCK[0].address(), 0)
}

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
