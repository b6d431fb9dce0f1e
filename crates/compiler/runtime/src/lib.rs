//! The routines that compiled code calls for what the CPU cannot do in a few instructions.
//!
//! The compiler finds them by name, and keeps only those in use. They are compiled apart from `core`, so they may use
//! only its inline functions and must not panic. Nor may a routine contain the operation that it implements.
//! On the 6502, the compiler's `mos6502::routines` stand in for the hottest ones.

#![cfg_attr(not(test), no_std)]
#![no_builtins]

mod bits;
mod divide;
mod float;
mod memory;
mod multiply;

const IS_6502: bool = cfg!(target_arch = "avr");

#[cfg(target_os = "none")]
mod endings;
