//! A trap's arguments, and the errors that calls return.

use crate::cpu::At;
use crate::host::{self, protocol};

pub const INVALID_FUNCTION: i32 = -32;
pub const BAD_HANDLE: i32 = -37;
pub const NO_MEMORY: i32 = -39;
pub const BAD_BLOCK: i32 = -40;
pub const BAD_DRIVE: i32 = -46;
pub const CANNOT_GROW: i32 = -67;
pub const TRUE: i32 = -1;

/// The address of a call on the caller's stack. Arguments are found by their offset from the function number.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Call(u32);

impl Call {
    pub fn function(self) -> u16 {
        self.word(0)
    }

    pub fn address(self) -> u32 {
        self.0
    }

    pub fn word(self, offset: u32) -> u16 {
        At::new(self.0 + offset).get()
    }

    pub fn long(self, offset: u32) -> u32 {
        u32::from(self.word(offset)) << 16 | u32::from(self.word(offset + 2))
    }

    /// A character, which is passed as a word.
    pub fn byte(self, offset: u32) -> u8 {
        self.word(offset) as u8
    }

    /// A word that is negative to leave a setting as it is.
    pub fn setting(self, offset: u32) -> Option<u16> {
        Some(self.word(offset)).filter(|&word| word as i16 >= 0)
    }

    /// An address that is -1 to leave a setting as it is.
    pub fn address_setting(self, offset: u32) -> Option<u32> {
        Some(self.long(offset)).filter(|&address| address != u32::MAX)
    }
}

/// Ends the run with a report of the call.
pub fn unsupported(trap: u32, function: u16) -> ! {
    host::stop(protocol::UNSUPPORTED_CALL, trap, function.into())
}

/// Has the host warn of a call that no TOS for this machine has. The BIOS and the XBIOS give back its number.
pub fn unknown(trap: u32, function: u16) -> u16 {
    host::command(protocol::UNKNOWN_CALL, trap, function.into(), 0);
    function
}
