//! The lowering that both back ends share. Their own `lower` modules say in which order it comes.

mod arithmetic;
mod copies;
mod products;
mod selects;
mod short_copies;
mod split;
mod split_comparisons;
mod steps;
mod sums;
mod switches;

pub use arithmetic::lower_arithmetic;
pub use copies::{Area, Job, Order, expand_areas};
pub use selects::{lower_selects, update_conditionally};
pub use short_copies::expand_short_copies;
pub use split::split_wide;
pub use split_comparisons::split_comparisons;
pub use steps::place_steps;
pub use sums::{AddressSums, make_pointers_numbers};
pub use switches::lower_switches;
