//! Arithmetic and comparisons on `f64`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = f64;
type Bits = u64;

include!("shared/floats.rs");
