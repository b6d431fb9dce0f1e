//! Moves work that is the same in every round out of its loop.

use crate::analysis::{Cfg, Loops};
use crate::ir::{Function, Inst, Op};
use crate::passes::{Context, split_edges};

pub fn hoist_invariants(function: &mut Function, _: &mut Context) {
    split_edges(function);
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg);
    let mut homes = function.defining_blocks();
    for (index, this) in loops.all.iter().enumerate().rev() {
        let Some(preheader) = loops.preheader(&cfg, index) else { continue };
        for &id in this.blocks.iter().filter(|&&id| loops.innermost[id] == Some(index)) {
            let invariant = |inst: &mut Inst| {
                let outside = inst
                    .args
                    .iter()
                    .filter_map(|arg| arg.value())
                    .all(|arg| !loops.contains(index, homes[arg.index()]));
                // A comparison costs less where it is than its truth value would.
                let moves = outside && inst.op.can_speculate() && !matches!(inst.op, Op::Compare(_));
                inst.results.iter().filter(|_| moves).for_each(|result| homes[result.index()] = preheader);
                moves
            };
            let hoisted: Vec<Inst> = function.blocks[id].insts.extract_if(.., invariant).collect();
            function.blocks[preheader].insts.extend(hoisted);
        }
    }
}
