//! Steps each counter just after the last use of its old value.
//!
//! Old and new can then share a register, and the step is next to the access or the test that it can merge with.

use crate::analysis::{Cfg, Loops, split_edges};
use crate::ir::{BlockId, Function, Inst, Op, Operand, Value};
use crate::passes::Context;

pub fn place_steps(function: &mut Function, _: &mut Context) {
    split_edges(function);
    let cfg = Cfg::of(function);
    let loops = Loops::of(&cfg);
    let homes = function.defining_blocks();
    let mut users: Vec<Vec<BlockId>> = function.values.table(Vec::new());
    for &id in &cfg.order {
        function.blocks[id]
            .operands()
            .filter_map(|operand| operand.value())
            .for_each(|value| users[value.index()].push(id));
    }
    for (index, this) in loops.all.iter().enumerate() {
        let &[latch] = this.latches.as_slice() else { continue };
        let own = |block: &BlockId| loops.innermost[*block] == Some(index) && cfg.dominates(*block, latch);
        let spine: Vec<BlockId> = this.blocks.iter().copied().filter(own).collect();
        let nexts = function.blocks[latch].exit.edges()[0].args.clone();
        for (counter, next) in function.blocks[this.header].params.clone().into_iter().zip(nexts) {
            let Some(home) = next.value().map(|next| homes[next.index()]).filter(own) else { continue };
            let is_step = |inst: &Inst| {
                let fixed =
                    |arg: &Operand| arg.value().is_none_or(|value| !loops.contains(index, homes[value.index()]));
                matches!(inst.op, Op::Add | Op::Sub)
                    && (inst.args[0], inst.results[0].into()) == (counter.into(), next)
                    && inst.args[inst.results.len()..].iter().all(fixed)
                    && inst.args[..inst.results.len()]
                        .iter()
                        .all(|arg| arg.value().is_none_or(|v| function.blocks[this.header].params.contains(&v)))
            };
            let Some(position) = function.blocks[home].insts.iter().position(is_step) else { continue };
            let step = function.blocks[home].insts.remove(position);
            let old: Vec<Value> = step.args[..step.results.len()].iter().filter_map(|arg| arg.value()).collect();
            let reads =
                |operand: &Operand, values: &[Value]| operand.value().is_some_and(|value| values.contains(&value));
            // The rank from which on the old value is dead. A use after the loop counts at the branch that leads to it.
            let dead_from = old.iter().flat_map(|value| &users[value.index()]).map(|&user| {
                let mut inside = user;
                while inside != 0 && !loops.contains(index, inside) {
                    inside = cfg.immediate_dominator[inside];
                }
                let block = &function.blocks[user];
                match inside != user || block.exit.operands().any(|operand| reads(operand, &old)) {
                    true => cfg.rank[inside] + 1,
                    false if block.operands().any(|operand| reads(operand, &old)) => cfg.rank[inside],
                    false => 0,
                }
            });
            let dead_from = dead_from.max().unwrap_or(0);
            let new_users: Vec<BlockId> = step.results.iter().flat_map(|value| users[value.index()].clone()).collect();
            let in_time: Vec<BlockId> = spine
                .iter()
                .copied()
                .filter(|&block| new_users.iter().all(|&user| cfg.dominates(block, user)))
                .collect();
            let tests =
                |block: &&BlockId| function.blocks[**block].exit.args().iter().any(|arg| reads(arg, &step.results));
            let tested = in_time.iter().find(tests).copied();
            let target = tested
                .or(in_time.iter().copied().find(|&block| cfg.rank[block] >= dead_from))
                .or(in_time.last().copied());
            let exit_args = function.blocks[target.unwrap_or(home)].exit.args().to_vec();
            let insts = &mut function.blocks[target.unwrap_or(home)].insts;
            let first_use = insts.iter().position(|inst| inst.args.iter().any(|arg| reads(arg, &step.results)));

            // What the branch tests stays last, so that its flags can serve.
            let is_tested = |inst: &&Inst| tested.is_none() && exit_args.iter().any(|arg| reads(arg, &inst.results));
            let stays_last =
                insts.last().filter(is_tested).is_some_and(|last| !last.args.iter().any(|arg| reads(arg, &old)));
            insts.insert(first_use.unwrap_or(insts.len()).min(insts.len() - usize::from(stays_last)), step);
        }
    }
}
