//! Checked, wrapping and saturating arithmetic on `i128`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = i128;

include!("shared/integers.rs");
