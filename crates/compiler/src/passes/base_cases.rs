//! Tests for a base case before a call instead of in it. In a tree of calls, most are leaves.

use super::Context;
use super::inline::inline;
use super::simplify::simplify;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Block, Edge, Exit, Function, Inst, Operand, Site, Value};

/// The most blocks and instructions that are worth a copy at each call: a test or two, and what they return.
const MAX_WEIGHT: usize = 10;

pub fn inline_base_cases(function: &mut Function, context: &mut Context) {
    let own = function.sites().filter(|(_, inst)| inst.callee_with(&function.signature) == Some(context.symbol));
    let calls: Vec<Site> = own.map(|(site, _)| site).collect();
    if calls.is_empty() || function.compact || !function.slots.is_empty() {
        return;
    }
    let loops = Loops::of(&Cfg::of(function));
    let (block, position) = calls[0];
    if calls.len() == 1 && loops.innermost[block].is_none() {
        return;
    }
    let mut shortcut = shortcut(function, &loops, &function.blocks[block].insts[position]);
    simplify(&mut shortcut, context);
    if shortcut.blocks.len() > 1 && shortcut.blocks.len() + shortcut.insts().count() <= MAX_WEIGHT {
        calls.into_iter().rev().for_each(|site| inline(function, site, &shortcut, &mut context.module.sources));
    }
}

/// A function that returns by itself as long as it needs no loop and has no effect, and else calls the original.
fn shortcut(function: &Function, loops: &Loops, call: &Inst) -> Function {
    let is_quick = |id: usize| {
        let block = &function.blocks[id];
        let works = block.insts.iter().any(|inst| inst.op.has_effect());
        loops.innermost[id].is_none() && !works && block.exit != Exit::Unreachable
    };
    let mut shortcut = function.clone();
    let params = function.blocks[0].params.iter().map(|&param| Operand::from(param));
    let results: Vec<Value> = call.results.iter().map(|result| shortcut.values.fresh(result.bits)).collect();
    let exit = Exit::Return(results.iter().map(|&result| result.into()).collect());
    let call = Inst::new(call.op.clone(), [call.args[0]].into_iter().chain(params).collect(), results);
    let long_way = Edge::to(shortcut.add_block(Block { insts: vec![call], exit, ..Block::default() }));
    for edge in shortcut.blocks.iter_mut().flat_map(|block| block.exit.edges_mut()).filter(|edge| !is_quick(edge.to)) {
        *edge = long_way.clone();
    }
    if !is_quick(0) {
        shortcut.blocks[0].insts.clear();
        shortcut.blocks[0].exit = Exit::Jump(long_way);
    }
    shortcut
}
