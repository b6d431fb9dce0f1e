//! Writes out the comparisons of slices in loops. Most end at their first byte, long before a call would pay.

use super::Context;
use super::inline::inline;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Exit, Function, Inst, Op, Operand, Site};

/// The runtime's `memcmp` for equality alone. Nothing calls it, so it is never lowered.
const TEMPLATE: &str = "petri_bytes_differ";

pub fn inline_equality_tests(function: &mut Function, context: &mut Context) {
    let symbols = &context.module.symbols;
    let Some(template) = symbols.find(TEMPLATE).and_then(|symbol| context.module.functions.get(&symbol)) else {
        return;
    };
    let compares = |inst: &Inst| {
        inst.callee_with(&template.signature).is_some_and(|callee| ["memcmp", "bcmp"].contains(&symbols.name(callee)))
    };
    let mut calls: Vec<(Site, Operand)> = function
        .sites()
        .filter(|(_, inst)| compares(inst))
        .map(|(site, inst)| (site, inst.results[0].into()))
        .collect();
    if calls.is_empty() || function.compact || !template.slots.is_empty() {
        return;
    }
    let (loops, uses) = (Loops::of(&Cfg::of(function)), function.use_counts());
    let in_insts = function.insts().filter_map(|inst| match inst.op {
        Op::Compare(condition) => Some((condition, &inst.args)),
        _ => None,
    });
    let in_exits = function.blocks.iter().filter_map(|block| match &block.exit {
        Exit::Branch { condition, args, .. } => Some((*condition, args)),
        _ => None,
    });
    let tests = in_insts.chain(in_exits).filter(|(condition, args)| condition.is_equality() && args[1].is_zero());
    let tested: Vec<Operand> = tests.map(|(_, args)| args[0]).collect();
    calls.retain(|&((block, _), order)| {
        loops.innermost[block].is_some()
            && tested.contains(&order)
            && order.value().is_some_and(|order| uses[order.index()] == 1)
    });
    calls.into_iter().rev().for_each(|(site, _)| inline(function, site, template, &mut context.module.sources));
}
