//! Passes over loops.

mod counters;
mod early_steps;
mod hoist;
mod progression;
mod steps;
mod strength;

pub use counters::replace_counters;
pub use early_steps::step_at_first_access;
pub use hoist::hoist_invariants;
pub use steps::place_steps;
pub use strength::reduce_strength;
