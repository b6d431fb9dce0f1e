//! Works out after a loop what its counters have come to, so that one that only makes addresses need not be kept.

use std::collections::HashMap;

use super::progression::Shape;
use crate::ir::{Builder, Function, Op, Operand};
use crate::passes::{Context, Snapshot};

pub fn compute_final_values(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let (ranges, homes, hot) = (snapshot.ranges(), function.defining_blocks(), snapshot.hot_blocks());
    for shape in
        Shape::all(&snapshot, &ranges, &homes).filter(|it| hot[it.header] && snapshot.loops.is_innermost(it.index))
    {
        let Some(end) = shape.countdown(function).filter(|_| shape.exits() == 1) else { continue };
        let original = &snapshot.function;
        let is_needed = |counter: Operand| {
            let makes_address = |op: &Op| matches!(op, Op::Add | Op::Mul | Op::Shift(_));
            shape.own_blocks().map(|block| &original.blocks[block]).any(|block| {
                let mut users = block.insts.iter().filter(|inst| inst.args.contains(&counter));
                block.exit.args().contains(&counter) || users.any(|inst| !makes_address(&inst.op))
            })
        };
        let (mut finals, mut insts) = (HashMap::new(), Vec::new());
        let nexts = &original.blocks[shape.latch].exit.edges()[0].args;
        for (&param, &next) in original.blocks[shape.header].params.iter().zip(nexts) {
            let forms = [param.into(), next];
            if param.bits != context.target.pointer_bits() || forms.into_iter().any(is_needed) {
                continue;
            }
            for form in forms {
                let Some(mut value) = shape.progression(function, form).filter(|_| end.last_round.bits <= param.bits)
                else {
                    continue;
                };
                let Some(step) = value.fixed_step().filter(|step| step.abs() == 1) else { continue };
                let mut b = function.build(shape.preheader);
                let last_round = end.last_round.build(&mut b);
                value.start.add_term(b.resize(last_round, param.bits), step);
                finals.insert(form, value.start.build(&mut Builder::new(&mut function.values, &mut insts)));
            }
        }
        let after = snapshot.cfg.successors[end.block][end.exit];
        for &block in snapshot.cfg.order.iter().filter(|&&block| snapshot.cfg.dominates(after, block)) {
            function.blocks[block].operands_mut().for_each(|it| *it = finals.get(it).copied().unwrap_or(*it));
        }
        function.blocks[after].insts.splice(0..0, insts);
    }
}
