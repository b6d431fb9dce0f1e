//! Removes the instructions, parameters and limbs that nothing needs.

use crate::ir::{Function, Inst, Op, Operand, Shift};

pub fn remove(function: &mut Function) -> bool {
    let live = live_values(function);
    let kept: Vec<Vec<bool>> =
        function.blocks.iter().map(|block| block.params.iter().map(|param| live[param.index()]).collect()).collect();
    let mut changed = false;
    for (id, block) in function.blocks.iter_mut().enumerate() {
        let before = block.insts.len() + block.params.len();
        block.params.retain(|param| id == 0 || live[param.index()]);
        block.insts.retain(|inst| inst.op.has_effect() || inst.results.iter().any(|result| live[result.index()]));
        changed |= before != block.insts.len() + block.params.len();
        for inst in block.insts.iter_mut().filter(|inst| inst.op.is_pure() && inst.results.len() > 1) {
            let wanted = |position: &usize| live[inst.results[*position].index()];
            let needed = (0..inst.results.len()).filter(wanted).map(|position| needed_limbs(inst, position));
            let needed = needed.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
            changed |= needed.len() < inst.results.len();
            inst.args = limb_args(inst, needed.clone()).collect();
            inst.results = inst.results[needed].to_vec();
        }
        for edge in block.exit.edges_mut() {
            let mut keep = kept[edge.to].iter();
            edge.args.retain(|_| keep.next() == Some(&true));
        }
    }
    changed
}

/// The limbs that one result depends on: carries travel only one way.
fn needed_limbs(inst: &Inst, position: usize) -> std::ops::Range<usize> {
    match inst.op {
        Op::Add | Op::Sub | Op::Shift(Shift::Left) => 0..position + 1,
        Op::Shift(Shift::Right | Shift::RightSigned) => position..inst.results.len(),
        _ => 0..inst.results.len(),
    }
}

/// The arguments of an instruction that belong to these limbs, and a shift's count.
fn limb_args(inst: &Inst, limbs: std::ops::Range<usize>) -> impl Iterator<Item = Operand> {
    let (count, shifts) = (inst.results.len(), matches!(inst.op, Op::Shift(_)));
    let belongs = move |position: usize| limbs.contains(&(position % count)) || shifts && position == count;
    inst.args.iter().enumerate().filter(move |(position, _)| belongs(*position)).map(|(_, &arg)| arg)
}

fn live_values(function: &Function) -> Vec<bool> {
    let mut inputs: Vec<Vec<Operand>> = function.values.table(Vec::new());
    let mut pending: Vec<Operand> = Vec::new();
    for block in &function.blocks {
        for inst in &block.insts {
            if inst.op.has_effect() {
                pending.extend(&inst.args);
                continue;
            }
            for (position, result) in inst.results.iter().enumerate() {
                inputs[result.index()] = limb_args(inst, needed_limbs(inst, position)).collect();
            }
        }
        pending.extend(block.exit.args());
        for edge in block.exit.edges() {
            function.blocks[edge.to]
                .params
                .iter()
                .zip(&edge.args)
                .for_each(|(param, &arg)| inputs[param.index()].push(arg));
        }
    }
    let mut live = function.values.table(false);
    while let Some(operand) = pending.pop() {
        if let Some(value) = operand.value().filter(|value| !std::mem::replace(&mut live[value.index()], true)) {
            pending.append(&mut inputs[value.index()]);
        }
    }
    live
}
