//! Takes a function from the IR that knows no CPU to what the 6502 can do.

mod addresses;
mod columns;
mod copies;
mod counters;
mod exact;
mod indices;
mod offsets;
mod shifts;

use crate::passes::{self, Cpu, passes};
use crate::{Target, lower};

pub const CPU: Cpu = Cpu {
    target: Target::C64,
    indexes_for_free: true,
    narrowest: 8,
    extends_sign_of: None,
    // A comparison and branch costs a fifth of a table jump.
    table_from: 9,
    widest_move: 1,
    most_moves: 4,
    early: &[],
    called: passes![optional offsets::use_offsets,],
    lowering: passes![
        needed exact::spare_chips,
        needed lower::make_pointers_numbers,
        optional columns::go_by_columns,
        needed copies::expand_copies,
        optional indices::reduce_strength,
        optional counters::replace_counters,
        optional passes::sink,
        needed addresses::choose_addresses,
        optional passes::narrow,
        optional shifts::expand_shifts,
        needed lower::lower_arithmetic,
        optional passes::loops::hoist_invariants,
        optional lower::update_conditionally,
        needed lower::lower_selects,
        optional passes::thread_jumps,
        optional shifts::shift_again,
        needed lower::split_wide,
    ],
    finishing: passes![
        needed lower::split_comparisons,
        optional passes::sink,
        optional lower::place_steps,
    ],
};
