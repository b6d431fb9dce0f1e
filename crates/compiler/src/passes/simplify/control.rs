//! Straightens the control flow, and drops blocks that cannot run.

use crate::analysis::Cfg;
use crate::ir::{Block, Edge, Exit, Function, Inst, Operand, evaluate_condition};

/// How many empty blocks one edge is led past, which ends the walk round an empty loop.
const MAX_HOPS: usize = 8;

pub fn tidy(function: &mut Function) {
    avoid_dead_ends(function);
    skip_empty_blocks(function);
    merge_chains(function);
    renumber(function);
}

/// An edge to a bare `unreachable` is never taken.
fn avoid_dead_ends(function: &mut Function) {
    let dead: Vec<bool> =
        function.blocks.iter().map(|block| block.insts.is_empty() && block.exit == Exit::Unreachable).collect();
    for block in &mut function.blocks {
        if let Exit::Branch { edges, .. } = &block.exit
            && let Some(position) = edges.iter().position(|edge| dead[edge.to])
        {
            block.exit = Exit::Jump(edges[1 - position].clone());
        }
    }
}

/// Leads an edge past a block that only jumps on, or that only branches on what the edge brings.
fn skip_empty_blocks(function: &mut Function) {
    let uses = function.use_counts();
    let skippable = |block: &Block| {
        let local_uses = |param| block.exit.operands().filter(|operand| operand.value() == Some(param)).count();
        block.insts.is_empty() && block.params.iter().all(|&param| uses[param.index()] as usize == local_uses(param))
    };
    let empty: Vec<Option<Block>> =
        function.blocks.iter().map(|block| skippable(block).then(|| block.clone())).collect();
    let headers = {
        let cfg = Cfg::of(function);
        let is_header = |block: usize| cfg.predecessors[block].iter().any(|&from| cfg.rank[from] >= cfg.rank[block]);
        (0..empty.len()).map(is_header).collect::<Vec<_>>()
    };
    for edge in function.blocks.iter_mut().flat_map(|block| block.exit.edges_mut()) {
        for _ in 0..MAX_HOPS {
            // Going past a loop's header would give the loop a second entry.
            match empty[edge.to].as_ref().filter(|_| !headers[edge.to]).and_then(|block| onward(block, edge)) {
                Some(next) => *edge = next,
                None => break,
            }
        }
    }
}

fn onward(block: &Block, edge: &Edge) -> Option<Edge> {
    let substitute = |operands: &[Operand]| -> Vec<Operand> {
        let brought =
            |operand: Operand| block.params.iter().position(|&param| operand == param.into()).map(|at| edge.args[at]);
        operands.iter().map(|&operand| brought(operand).unwrap_or(operand)).collect()
    };
    let next = match &block.exit {
        Exit::Jump(next) => next,
        Exit::Branch { condition, args, edges } => {
            &edges[usize::from(!evaluate_condition(*condition, &substitute(args))?)]
        }
        _ => return None,
    };
    Some(Edge { to: next.to, args: substitute(&next.args) })
}

/// Appends a block to the only one that jumps to it.
fn merge_chains(function: &mut Function) {
    let cfg = Cfg::of(function);
    for &id in &cfg.order {
        while let Exit::Jump(edge) = &function.blocks[id].exit
            && cfg.predecessors[edge.to].len() == 1
            && edge.to != id
        {
            let Edge { to, args } = edge.clone();
            let next = std::mem::take(&mut function.blocks[to]);
            let block = &mut function.blocks[id];
            block.insts.extend(next.params.into_iter().zip(args).map(|(param, arg)| Inst::copy(param, arg)));
            block.insts.extend(next.insts);
            (block.exit, block.place) = (next.exit, next.place.or(block.place));
        }
    }
}

fn renumber(function: &mut Function) {
    let cfg = Cfg::of(function);
    function.blocks = cfg.order.iter().map(|&id| std::mem::take(&mut function.blocks[id])).collect();
    function.blocks.iter_mut().flat_map(|block| block.exit.edges_mut()).for_each(|edge| edge.to = cfg.rank[edge.to]);
}
