//! The host cartridge.

#[path = "../../../crates/st/src/host/protocol.rs"]
#[allow(dead_code, reason = "the assembly has its own copies of a few")]
pub mod protocol;

use crate::cpu::{At, without_interrupts};

pub fn command(command: u16, first: u32, second: u32, third: u32) -> i32 {
    const ARGUMENTS: At<u32> = At::new(protocol::ARGUMENTS);
    without_interrupts(|| {
        ARGUMENTS.set(first);
        ARGUMENTS.nth(1).set(second);
        ARGUMENTS.nth(2).set(third);
        At::new(protocol::COMMAND).set(command);
        At::new(protocol::RESULT).get()
    })
}

/// Gives a command that ends the run.
pub fn stop(how: u16, first: u32, second: u32) -> ! {
    loop {
        command(how, first, second, 0);
    }
}

/// The date in the upper word and the time in the lower, packed as GEMDOS does.
pub fn time() -> u32 {
    command(protocol::GET_TIME, 0, 0, 0) as u32
}

pub fn set_time(packed: u32) -> i32 {
    command(protocol::SET_TIME, packed, 0, 0)
}
