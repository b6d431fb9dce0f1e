//! The three analyses that passes borrow, and the graphs that they stand on.
//!
//! | analysis | answers |
//! |---|---|
//! | [`Values`] | what numbers a value can be at a place, and which of its bits matter |
//! | [`Memory`] | which objects a pointer may be in, what escapes, and what an instruction reads and writes |
//! | [`Evolution`] | how a value changes from round to round of a loop, and how many rounds there are |
//!
//! [`Contents`] runs the three together over the whole program, to find out what each field of each object can hold.

mod cfg;
mod contents;
mod edges;
mod evolution;
mod frequencies;
mod linear;
mod loops;
mod memory;
mod paths;
mod snapshot;
mod values;

pub use cfg::Cfg;
pub use contents::{Byte, Contents, Extent, Reached, Rule, Stride, Survey, Tracked, gcd};
pub use edges::split_edges;
pub use evolution::{Evolution, Recurrence, TripCount};
pub use frequencies::frequencies;
pub use linear::Linear;
pub use loops::Loops;
pub use memory::{Memory, Object, Pointers, Span, is_vector};
pub use paths::{distance, path};
pub use snapshot::Snapshot;
pub use values::{Values, demanded_bits, plain_range};
