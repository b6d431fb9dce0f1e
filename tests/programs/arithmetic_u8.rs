//! Checked, wrapping and saturating arithmetic on `u8`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = u8;

include!("shared/integers.rs");
