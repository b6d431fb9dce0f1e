//! Moves work down to the arm of a branch that needs it.

use super::{Context, split_edges};
use crate::analysis::{Cfg, Loops};
use crate::ir::{BlockId, Exit, Function};

pub fn sink(function: &mut Function, _: &mut Context) {
    split_edges(function);
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg);
    // The nearest block that dominates all uses of each value. Users move before what they use, so it is up to date.
    let mut needed_in: Vec<Option<BlockId>> = function.values.table(None);
    let mut panics = vec![false; function.blocks.len()];
    for &id in cfg.order.iter().rev() {
        panics[id] = match &function.blocks[id].exit {
            Exit::Jump(edge) => panics[edge.to],
            exit => *exit == Exit::Unreachable,
        };
        function.blocks[id].exit.operands().for_each(|operand| cfg.cover(&mut needed_in, operand, id));
        // Work that left its loop would keep the old values of the loop's counters alive beside the new ones.
        let is_arm = |to: &BlockId| {
            cfg.predecessors[*to] == [id] && (loops.innermost[*to] == loops.innermost[id] || panics[*to])
        };
        for position in (0..function.blocks[id].insts.len()).rev() {
            let inst = &function.blocks[id].insts[position];
            let wanted = inst
                .results
                .iter()
                .filter_map(|result| needed_in[result.index()])
                .reduce(|a, b| cfg.common_dominator(a, b));
            let leads_there =
                |arm: &BlockId| wanted.is_some_and(|wanted| inst.op.is_pure() && cfg.dominates(*arm, wanted));
            let arm = cfg.successors[id].iter().copied().filter(is_arm).find(leads_there);
            inst.args.iter().for_each(|arg| cfg.cover(&mut needed_in, arg, arm.unwrap_or(id)));
            if let Some(arm) = arm {
                let inst = function.blocks[id].insts.remove(position);
                function.blocks[arm].insts.insert(0, inst);
            }
        }
    }
}
