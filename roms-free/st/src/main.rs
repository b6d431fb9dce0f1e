//! Petri's firmware for the Atari ST: the part of TOS that programs without GEM use.
//!
//! `entry.s` holds the ROM header and the ways in from traps and interrupts. Files, the time of day and the end of the
//! run are the host cartridge's work.

#![no_std]
#![no_main]

mod bios;
mod call;
mod console;
mod cpu;
mod gemdos;
mod hardware;
mod host;
mod ikbd;
mod keyboard;
mod memory;
mod streams;
mod system;
mod xbios;

petri_guest::assembly!(include_str!("entry.s"));

/// Makes the machine ready. `entry.s` then starts the timer and the program.
#[unsafe(no_mangle)]
extern "C" fn boot() {
    system::start();
    keyboard::start();
    ikbd::start();
    memory::start();
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    host::stop(host::protocol::FIRMWARE_PANIC, 0, 0)
}
