//! Saves calls in functions that call themselves, where entry and exit can cost more than the work between them.

mod base_cases;
mod repeats;
mod unwind;

use super::Context;
use crate::ir::{Function, Site, Symbol};

pub use base_cases::inline_base_cases;
pub use repeats::share_repeated_calls;

/// The calls of `own`, in the order of the blocks.
fn own_calls(function: &Function, own: Symbol) -> Vec<Site> {
    let calls = function.sites().filter(|(_, inst)| inst.callee_with(&function.signature) == Some(own));
    calls.map(|(site, _)| site).collect()
}

fn is_candidate(function: &Function, context: &Context) -> bool {
    !function.compact && function.slots.is_empty() && !own_calls(function, context.symbol).is_empty()
}

/// A rough measure of a function's code.
fn weight(function: &Function) -> usize {
    function.blocks.len() + function.insts().count()
}
