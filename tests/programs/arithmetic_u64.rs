//! Checked, wrapping and saturating arithmetic on `u64`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = u64;

include!("shared/integers.rs");
