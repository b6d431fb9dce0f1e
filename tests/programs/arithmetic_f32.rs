//! Arithmetic and comparisons on `f32`.

#![no_std]
#![no_main]

use petri_guest::println;

petri_guest::entry!(main);

type Number = f32;
type Bits = u32;

include!("shared/floats.rs");
