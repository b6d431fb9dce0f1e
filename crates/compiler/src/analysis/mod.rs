//! Facts about a function that passes and back ends share.

mod bit_set;
mod cfg;
mod evenness;
mod facts;
mod known_bits;
mod linear;
mod loops;
mod ranges;

pub use bit_set::BitSet;
pub use cfg::Cfg;
pub use evenness::is_even;
pub use known_bits::possible_bits;
pub use linear::Linear;
pub use loops::{Loops, frequencies};
pub use ranges::{Range, Ranges};
