//! Checked, wrapping and saturating arithmetic on `i8`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = i8;

include!("shared/integers.rs");
