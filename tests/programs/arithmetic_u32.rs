//! Checked, wrapping and saturating arithmetic on `u32`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = u32;

include!("shared/integers.rs");
