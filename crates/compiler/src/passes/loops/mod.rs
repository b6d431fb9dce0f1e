//! Passes over loops.

mod counters;
mod hoist;
mod progression;
mod steps;
mod strength;

pub use counters::replace_counters;
pub use hoist::hoist_invariants;
pub use steps::place_steps;
pub use strength::reduce_strength;
