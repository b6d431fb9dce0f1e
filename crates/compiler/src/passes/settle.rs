//! Decides a comparison whose truth value matters only where its outcome is known.
//!
//! `for i in 0..=n` steps by `i < n`, and only goes round again if that holds.

use super::{Context, Snapshot};
use crate::ir::{BlockId, Function, Op, Operand};

pub fn settle_comparisons(function: &mut Function, _: &mut Context) {
    if !function.insts().any(|inst| matches!(inst.op, Op::Compare(_))) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, matters_in) = (snapshot.ranges(), where_values_matter(&snapshot));
    function.rewrite(|_, _, inst| {
        let Op::Compare(condition) = inst.op else { return None };
        let outcome = ranges.decide(condition, inst.args[0], inst.args[1], matters_in[inst.results[0].index()]?)?;
        Some(Operand::int(8, outcome.into()))
    });
}

/// For each value, the nearest block that dominates all that it can affect.
fn where_values_matter(Snapshot { function, cfg, .. }: &Snapshot) -> Vec<Option<BlockId>> {
    let mut blocks: Vec<Option<BlockId>> = function.values.table(None);
    for &id in cfg.order.iter().rev() {
        let block = &function.blocks[id];
        block.exit.operands().for_each(|operand| cfg.cover(&mut blocks, operand, id));
        for inst in block.insts.iter().rev() {
            let onward =
                inst.results.first().filter(|_| inst.op.can_speculate()).and_then(|result| blocks[result.index()]);
            inst.args.iter().for_each(|arg| cfg.cover(&mut blocks, arg, onward.unwrap_or(id)));
        }
    }
    blocks
}
