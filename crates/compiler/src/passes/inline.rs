//! Replaces a call by a copy of a function.

use crate::ir::{Block, Edge, Exit, Function, Site, Value};
use crate::source::Sources;

/// The callee must have no slots. The sites before this one stay valid.
pub fn inline(function: &mut Function, site: Site, callee: &Function, sources: &mut Sources) {
    let block = &mut function.blocks[site.0];
    let (insts, call) = (block.insts.split_off(site.1 + 1), block.insts.remove(site.1));
    let rest = Block { params: call.results.clone(), insts, ..block.take_exit() };
    block.place = call.place;
    let onward = function.add_block(rest);
    let entry = function.blocks.len();
    function.blocks[site.0].exit = Exit::Jump(Edge { to: entry, args: call.args[1..].to_vec() });
    let mut twins: Vec<Option<Value>> = callee.values.table(None);
    for mut block in callee.blocks.iter().cloned() {
        block.rename(|value| *twins[value.index()].get_or_insert_with(|| function.values.fresh(value.bits)));
        for place in block.insts.iter_mut().map(|inst| &mut inst.place).chain([&mut block.place]) {
            *place = sources.inlined(*place, call.place);
        }
        block.exit.edges_mut().iter_mut().for_each(|edge| edge.to += entry);
        if let Exit::Return(args) = block.exit {
            block.exit = Exit::Jump(Edge { to: onward, args });
        }
        function.blocks.push(block);
    }
}
