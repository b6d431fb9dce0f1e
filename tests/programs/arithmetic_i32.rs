//! Checked, wrapping and saturating arithmetic on `i32`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = i32;

include!("shared/integers.rs");
