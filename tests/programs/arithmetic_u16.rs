//! Checked, wrapping and saturating arithmetic on `u16`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = u16;

include!("shared/integers.rs");
