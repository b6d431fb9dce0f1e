//! The passes that take a function from LLVM's level to the CPU's.

mod accesses;
mod addresses;
mod arithmetic;
mod base_cases;
mod conditions;
mod edges;
mod equal_bytes;
mod frames;
mod inline;
mod loops;
mod narrow;
mod panics;
mod selects;
mod simplify;
mod sink;
mod split;
mod split_comparisons;
mod switches;

use crate::Target;
use crate::analysis::{Cfg, Loops, Ranges};
use crate::ir::{Definitions, Function, Module, Symbol};
use crate::runtime::Runtime;

pub use edges::split_edges;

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
    simplify::simplify,
    panics::shorten_panics,
    frames::align_slots,
    switches::lower_switches,
    conditions::split_conditions,
    simplify::simplify,
    base_cases::inline_base_cases,
    equal_bytes::inline_equality_tests,
    // The first round leaves plain counters, whose ranges decide more.
    narrow::decide_comparisons,
    simplify::simplify,
    narrow::decide_comparisons,
    simplify::simplify,
    loops::reduce_strength,
    simplify::simplify,
    loops::replace_counters,
    simplify::simplify,
    narrow::narrow,
    simplify::simplify,
    accesses::split_accesses,
    addresses::choose_addresses,
    arithmetic::lower_arithmetic,
    simplify::simplify,
    loops::hoist_invariants,
    selects::update_conditionally,
    simplify::simplify,
    selects::lower_selects,
    split::split_wide,
    simplify::simplify,
    split_comparisons::split_comparisons,
    sink::sink,
    loops::place_steps,
    loops::step_at_first_access,
];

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

    fn ranges(&self) -> Ranges<'_> {
        Ranges::of(&self.function, &self.cfg, &self.loops, &self.definitions)
    }
}
