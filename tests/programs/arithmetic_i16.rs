//! Checked, wrapping and saturating arithmetic on `i16`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = i16;

include!("shared/integers.rs");
