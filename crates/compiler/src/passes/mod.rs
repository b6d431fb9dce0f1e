//! The passes that take a function from LLVM's level to the CPU's.

mod accesses;
mod addresses;
mod areas;
mod arithmetic;
mod base_cases;
mod columns;
mod conditions;
mod constant_slots;
mod edges;
mod equal_bytes;
mod extensions;
mod fills;
mod frames;
mod inline;
mod loops;
mod narrow;
mod offsets;
mod panics;
mod parameters;
mod products;
mod remainders;
mod repeat;
mod selects;
mod shifts;
mod simplify;
mod sink;
mod split;
mod split_comparisons;
mod switches;

use crate::Target;
use crate::analysis::{Cfg, Loops, Ranges, frequencies};
use crate::ir::{Definitions, Exit, Function, Module, Symbol};
use crate::runtime::Runtime;

pub use edges::split_edges;
pub use parameters::Calls;

/// More runs than an arm of a branch in one loop is taken to have, where the callers are unknown.
const HOT: f32 = 20.0;

/// The rest of the program, for passes that call the runtime or add tables.
pub struct Context<'a> {
    pub target: Target,
    /// The function at hand.
    pub symbol: Symbol,
    pub module: &'a mut Module,
}

pub type Pass = fn(&mut Function, &mut Context);

macro_rules! pipeline {
    ($($module:ident :: $pass:ident,)*) => { &[$((stringify!($pass), $module::$pass)),*] };
}

/// The passes in order, with their names.
pub const PIPELINE: &[(&str, Pass)] = pipeline![
    offsets::use_offsets,
    simplify::simplify,
    panics::shorten_panics,
    constant_slots::make_tables,
    shifts::look_up_bytes,
    frames::align_slots,
    switches::lower_switches,
    loops::drop_end_flags,
    conditions::split_conditions,
    simplify::simplify,
    base_cases::inline_base_cases,
    equal_bytes::inline_equality_tests,
    // Each round takes one level.
    loops::join_nests,
    simplify::simplify,
    loops::join_nests,
    simplify::simplify,
    loops::merge_twins,
    simplify::simplify,
    loops::join_ends,
    simplify::simplify,
    // The first round leaves plain counters, whose ranges decide more.
    narrow::decide_comparisons,
    simplify::simplify,
    loops::decide_by_rounds,
    narrow::decide_comparisons,
    simplify::simplify,
    // Here the callees have their turn.
    simplify::simplify,
    loops::hoist_loads,
    loops::hoist_checks,
    simplify::simplify,
    fills::join_fills,
    loops::compute_final_values,
    simplify::simplify,
    loops::recognise_moves,
    simplify::simplify,
    columns::go_by_columns,
    areas::expand_areas,
    simplify::simplify,
    loops::reduce_strength,
    simplify::simplify,
    loops::replace_counters,
    simplify::simplify,
    remainders::avoid_divisions,
    // Work below a bounds check is narrower.
    sink::sink,
    accesses::split_accesses,
    addresses::choose_addresses,
    narrow::narrow,
    simplify::simplify,
    shifts::expand_shifts,
    arithmetic::lower_arithmetic,
    simplify::simplify,
    loops::hoist_invariants,
    selects::update_conditionally,
    simplify::simplify,
    selects::lower_selects,
    panics::shift_again,
    split::split_wide,
    simplify::simplify,
    split_comparisons::split_comparisons,
    sink::sink,
    extensions::cheapen_extensions,
    addresses::add_to_indices,
    loops::place_steps,
    loops::step_at_first_access,
];

/// So many passes run on the whole program, callers first, before any function gets the rest.
pub const EARLY: usize = 25;

impl Context<'_> {
    fn runtime(&mut self) -> Runtime<'_> {
        Runtime { symbols: &mut self.module.symbols, target: self.target }
    }
}

/// A function as it was before a pass began, so that the pass can ask about it while it changes the original.
struct Snapshot {
    function: Function,
    cfg: Cfg,
    loops: Loops,
    definitions: Definitions,
}

impl Snapshot {
    /// Splits edges first, so that each outcome of a branch has a block in which it is known.
    fn take(function: &mut Function) -> Self {
        split_edges(function);
        let cfg = Cfg::of(function);
        Self { function: function.clone(), loops: Loops::of(&cfg), cfg, definitions: Definitions::of(function) }
    }

    fn is_dead_end(&self, block: usize) -> bool {
        self.function.blocks[block].exit == Exit::Unreachable
    }

    /// Whether each block is likely to run often enough for its speed to be worth some bytes.
    fn hot_blocks(&self) -> Vec<bool> {
        self.runs().into_iter().map(|runs| runs > HOT).collect()
    }

    /// How often each block is likely to run, or 0 where size matters more.
    fn runs(&self) -> Vec<f32> {
        let Self { function, cfg, loops, .. } = self;
        let (frequency, _) = frequencies(cfg, loops, |block| self.is_dead_end(block));
        frequency.iter().map(|it| if function.compact { 0.0 } else { it * function.likely_calls() }).collect()
    }

    fn ranges(&self) -> Ranges<'_> {
        Ranges::of(&self.function, &self.cfg, &self.loops, &self.definitions)
    }
}
