//! Passes over loops.

mod checks;
mod copies;
mod counters;
mod early_steps;
mod final_values;
mod hoist;
mod inclusive;
mod loads;
mod nests;
mod progression;
mod steps;
mod strength;
mod twins;

pub use checks::hoist_checks;
pub use copies::recognise_moves;
pub use counters::replace_counters;
pub use early_steps::step_at_first_access;
pub use final_values::compute_final_values;
pub use hoist::hoist_invariants;
pub use inclusive::{decide_by_rounds, drop_end_flags};
pub use loads::hoist_loads;
pub use nests::{join_ends, join_nests};
pub use progression::Shape;
pub use steps::place_steps;
pub use strength::reduce_strength;
pub use twins::merge_twins;
