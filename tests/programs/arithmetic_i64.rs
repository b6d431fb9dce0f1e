//! Checked, wrapping and saturating arithmetic on `i64`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = i64;

include!("shared/integers.rs");
