//! Known answers of `libm`.

#![no_std]
#![no_main]

use core::f32::consts::{E, FRAC_PI_6, LN_2, SQRT_2};
use core::hint::black_box;

petri_guest::entry!(main);

fn main() {
    let is_near = |value: f32, wanted: f32| (value - wanted).abs() < 1e-6;
    assert!(libm::sqrtf(black_box(2.0)) == SQRT_2 && libm::floorf(black_box(-1.5)) == -2.0);
    assert!(is_near(libm::expf(black_box(1.0)), E) && is_near(libm::logf(black_box(2.0)), LN_2));
    assert!(is_near(libm::sinf(black_box(FRAC_PI_6)), 0.5));
    petri_guest::println!("ok");
}
