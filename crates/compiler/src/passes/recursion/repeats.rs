//! Inlines a function without effects into itself where that brings two calls with equal arguments together, and makes
//! only one of them.

use super::unwind::loop_to_call;
use super::{is_candidate, own_calls, weight};
use crate::analysis::{Cfg, Linear, Loops};
use crate::ir::{Block, Condition, Definitions, Edge, Exit, Function, Inst, Operand, Site, Symbol, Value};
use crate::passes::inline::{cut_out, inline};
use crate::passes::{Context, simplify::simplify};

const MAX_WEIGHT: usize = 30;
const MAX_COPIES: usize = 2;

pub fn share_repeated_calls(function: &mut Function, context: &mut Context) {
    let own = context.symbol;
    if !is_candidate(function, context) || weight(function) > MAX_WEIGHT || has_effects(function, own) {
        return;
    }
    let mut original = function.clone();
    loop_to_call(&mut original, own);
    simplify(&mut original, context);
    if !Loops::of(&Cfg::of(&original)).all.is_empty() {
        return;
    }
    let calls = own_calls(&original, own);
    for copies in 1..=calls.len().min(MAX_COPIES) {
        let mut expanded = original.clone();
        calls[..copies].iter().rev().for_each(|&site| inline(&mut expanded, site, &original));
        simplify(&mut expanded, context);
        if let Some((first, second)) = find_repeat(&expanded, own) {
            reuse(&mut expanded, first, second);
            *function = expanded;
            return simplify(function, context);
        }
    }
}

/// A panic does not count: if the first of two equal calls has returned, so would the second.
fn has_effects(function: &Function, own: Symbol) -> bool {
    let returning = function.blocks.iter().filter(|block| block.exit != Exit::Unreachable);
    returning.flat_map(|block| &block.insts).any(|inst| inst.op.has_effect() && inst.direct_callee() != Some(own))
}

/// Two calls with equal arguments, the first of which can lead to the second.
fn find_repeat(function: &Function, own: Symbol) -> Option<(Site, Site)> {
    let (mut calls, definitions, cfg) = (own_calls(function, own), Definitions::of(function), Cfg::of(function));
    calls.retain(|&(block, _)| function.blocks[block].exit != Exit::Unreachable);
    let arguments = |(block, position): Site| -> Vec<Linear> {
        let args = &function.blocks[block].insts[position].args;
        args.iter().map(|&arg| Linear::of(&definitions, arg, &|_| true)).collect()
    };
    calls.iter().find_map(|&first| {
        let reached = cfg.onward_from(first.0);
        let repeats = |&&second: &&Site| second > first && reached[second.0] && arguments(second) == arguments(first);
        Some((first, *calls.iter().find(repeats)?))
    })
}

/// Hands on through all blocks whether the first call was made, and its results. The second runs only if it was not.
fn reuse(function: &mut Function, first: Site, second: Site) {
    let results = function.blocks[first.0].insts[first.1].results.clone();
    let (call, onward) = cut_out(function, second);
    let handed_on = |made: bool, results: &mut dyn Iterator<Item = Operand>| -> Vec<Operand> {
        [Operand::int(8, made.into())].into_iter().chain(results).collect()
    };
    let not_made = handed_on(false, &mut results.iter().map(|result| Operand::Undefined(result.bits)));
    let made = handed_on(true, &mut results.iter().map(|&result| result.into()));
    let mut at_second = Vec::new();
    for (id, block) in function.blocks.iter_mut().enumerate() {
        let mut state = not_made.clone();
        if id != 0 && id != onward {
            let params: Vec<Value> = state.iter().map(|part| function.values.fresh(part.bits())).collect();
            state = params.iter().map(|&param| param.into()).collect();
            block.params.extend(params);
        }
        if id == first.0 {
            state = made.clone();
        }
        block.exit.edges_mut().iter_mut().for_each(|edge| edge.args.extend(&state));
        if id == second.0 {
            at_second = state;
        }
    }
    let fresh: Vec<Value> = results.iter().map(|result| function.values.fresh(result.bits)).collect();
    let exit = Exit::Jump(Edge { to: onward, args: fresh.iter().map(|&result| result.into()).collect() });
    let again = function.add_block(Block { params: Vec::new(), insts: vec![Inst { results: fresh, ..call }], exit });
    function.blocks[second.0].exit = Exit::Branch {
        condition: Condition::NotEqual,
        args: vec![at_second[0], Operand::int(8, 0)],
        edges: [Edge { to: onward, args: at_second[1..].to_vec() }, Edge::to(again)],
    };
}
