//! Checked, wrapping and saturating arithmetic on `u128`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = u128;

include!("shared/integers.rs");
