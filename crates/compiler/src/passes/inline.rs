//! Replaces a call by a copy of a function.

use crate::ir::{Block, BlockId, Edge, Exit, Function, Inst, Operand, Site, Value};

/// Takes a call out, and leaves its block without an exit. What came after it becomes a new block, whose parameters are
/// the call's results.
pub fn cut_out(function: &mut Function, (id, position): Site) -> (Inst, BlockId) {
    let block = &mut function.blocks[id];
    let (insts, exit) = (block.insts.split_off(position + 1), std::mem::take(&mut block.exit));
    let call = block.insts.remove(position);
    let onward = function.add_block(Block { params: call.results.clone(), insts, exit });
    (call, onward)
}

/// The callee must have no slots. The sites before this one stay valid.
pub fn inline(function: &mut Function, site: Site, callee: &Function) {
    let (call, onward) = cut_out(function, site);
    let entry = function.blocks.len();
    function.blocks[site.0].exit = Exit::Jump(Edge { to: entry, args: call.args[1..].to_vec() });
    let mut twins: Vec<Option<Value>> = callee.values.table(None);
    let mut rename = |value: &mut Value| {
        *value = *twins[value.index()].get_or_insert_with(|| function.values.fresh(value.bits));
    };
    for mut block in callee.blocks.iter().cloned() {
        block.params.iter_mut().chain(block.insts.iter_mut().flat_map(|inst| &mut inst.results)).for_each(&mut rename);
        for operand in block.operands_mut() {
            if let Operand::Value(value) = operand {
                rename(value);
            }
        }
        block.exit.edges_mut().iter_mut().for_each(|edge| edge.to += entry);
        if let Exit::Return(args) = block.exit {
            block.exit = Exit::Jump(Edge { to: onward, args });
        }
        function.blocks.push(block);
    }
}
