//! Takes a function from the IR that knows no CPU to what the 68000 can do.

mod accesses;
mod addresses;
mod copies;
mod early_steps;
mod extensions;
mod frames;
mod loops;
mod tuples;

use crate::passes::{self, Cpu, passes};
use crate::{Target, lower};

pub const CPU: Cpu = Cpu {
    target: Target::St,
    indexes_for_free: false,
    narrowest: 16,
    extends_sign_of: Some(16),
    // A comparison and branch costs almost half of a table jump.
    table_from: 5,
    widest_move: 4,
    most_moves: 8,
    early: passes![optional tuples::unpack_tuples,],
    called: &[],
    lowering: passes![
        needed frames::align_slots,
        needed lower::make_pointers_numbers,
        needed copies::expand_copies,
        optional loops::reduce_strength,
        optional loops::replace_counters,
        optional passes::sink,
        needed accesses::split_accesses,
        optional tuples::unpack_tuples,
        needed lower::make_pointers_numbers,
        needed addresses::choose_addresses,
        optional passes::narrow,
        needed lower::lower_arithmetic,
        optional passes::loops::hoist_invariants,
        optional lower::update_conditionally,
        needed lower::lower_selects,
        optional passes::thread_jumps,
        needed lower::split_wide,
    ],
    finishing: passes![
        needed lower::split_comparisons,
        optional passes::sink,
        optional extensions::cheapen_extensions,
        optional lower::place_steps,
        optional early_steps::step_at_first_access,
    ],
};
