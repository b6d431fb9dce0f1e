//! Passes over loops, on the analysis of their evolution.

mod counters;
mod derived;
mod hoist;
mod idioms;
mod inclusive;
mod nests;
mod spans;
mod strength;

pub use counters::{Recount, replace_counters};
pub use derived::derive_parameters;
pub use hoist::{hoist_invariants, hoist_loads};
pub use idioms::recognise_idioms;
pub use inclusive::drop_end_flags;
pub use nests::{join_ends, join_nests};
pub use spans::walk_spans;
pub use strength::{Access, Counters, reduce_loop};
