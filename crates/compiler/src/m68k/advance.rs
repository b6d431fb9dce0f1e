//! Merges a pointer's step into the accesses before it, as `(An)+` and `-(An)`.

use crate::codegen::{Arg, Carry, Code, Inst, Liveness, Memory, Op};

pub fn merge_steps(code: &mut Code) {
    for block in &mut code.blocks {
        for position in (0..block.insts.len()).rev() {
            let Some((register, step)) = pointer_step(&block.insts[position]) else { continue };
            let before = &block.insts[..position];
            let start = before.iter().rposition(|inst| !only_accesses_through(inst, register)).map_or(0, |at| at + 1);
            let mut stretch = before[start..].to_vec();
            if advance(&mut stretch, register, step) {
                // The register no longer holds what it did at the start.
                stretch.iter_mut().skip(1).for_each(|inst| inst.homes = Default::default());
                block.insts.splice(start..position, stretch);
                block.insts[position] = Inst::new(Op::Barrier, 0, Vec::new(), Vec::new());
            }
        }
    }
    code.tidy();
    fold_into_comparisons(code);
    fold_into_extensions(code);
}

/// The same for a load that is then extended where it is.
fn fold_into_extensions(code: &mut Code) {
    for block in &mut code.blocks {
        for position in (1..block.insts.len()).rev() {
            if let [load @ Inst { op: Op::Move, .. }, extend @ Inst { op: Op::Extend { .. }, .. }] =
                &mut block.insts[position - 1..=position]
                && load.sources[0].memory().is_some_and(|memory| !memory.volatile)
                && extend.op == (Op::Extend { from: load.bits, signed: false })
                && [&extend.sources[0], &extend.targets[0]].iter().all(|arg| arg.is_same_place(&load.targets[0]))
            {
                extend.sources[0] = load.sources[0].clone();
                block.insts.remove(position - 1);
            }
        }
    }
}

/// A load could not join its comparison while the step of its pointer stood between them.
fn fold_into_comparisons(code: &mut Code) {
    let liveness = Liveness::of_cells(code);
    for id in 0..code.blocks.len() {
        let live = liveness.on_exit(code, id);
        let insts = &mut code.blocks[id].insts;
        while let [.., load @ Inst { op: Op::Move, .. }, test @ Inst { op: Op::Branch { .. }, .. }] =
            insts.as_mut_slice()
            && let (Some(memory), Some(cell)) = (load.sources[0].memory(), load.targets[0].cell())
            && memory.advance != 0
            && !memory.volatile
            && load.bits == test.bits
            && !live.contains(cell)
            && test.uses().all(|reg| memory.base[0].cell() != reg.cell())
            && test.uses().filter(|reg| reg.cell() == Some(cell)).count() == 1
            && let Some(source) = test.sources.iter_mut().find(|source| source.cell() == Some(cell))
        {
            *source = load.sources[0].clone();
            insts.remove(insts.len() - 2);
        }
    }
}

fn pointer_step(inst: &Inst) -> Option<(usize, i128)> {
    let (Op::Add(Carry { takes: false, gives: false }), [pointer, Arg::Constant(step)]) =
        (&inst.op, inst.sources.as_slice())
    else {
        return None;
    };
    let register =
        pointer.cell().filter(|&cell| cell >= 8 && inst.bits == 32 && inst.targets[0].cell() == Some(cell))?;
    Some((register, step.signed_number()?))
}

fn is_based_on(memory: &Memory, register: usize) -> bool {
    memory.index.is_none() && memory.advance == 0 && memory.base.first().and_then(Arg::cell) == Some(register)
}

/// Whether the register is at most the plain base of one place in memory.
fn only_accesses_through(inst: &Inst, register: usize) -> bool {
    let mentions: Vec<&Arg> = inst.args().filter(|arg| arg.regs().any(|reg| reg.cell() == Some(register))).collect();
    // The emitter takes the first source, or either one of a commutative operation, as the memory that it updates.
    let commutes = matches!(inst.op, Op::Add(_) | Op::And | Op::Or | Op::Xor);
    let updates = mentions.len() == 2
        && !matches!(inst.op, Op::Move | Op::AddWord)
        && inst
            .targets
            .first()
            .is_some_and(|target| target.is_same_place(mentions[0]) && (commutes || *target == inst.sources[0]));
    let copies = inst.op == Op::Move && mentions.len() == 2;
    inst.call().is_none()
        && mentions.iter().all(|arg| arg.memory().is_some_and(|memory| is_based_on(memory, register)))
        && (mentions.len() < 2 || updates || copies)
}

/// Lets the accesses move the register by `step` in all, if they can.
fn advance(insts: &mut [Inst], register: usize, step: i128) -> bool {
    let mut groups: Vec<Vec<&mut Memory>> = insts
        .iter_mut()
        .flat_map(|inst| {
            let copies = inst.op == Op::Move;
            let memories = inst
                .args_mut()
                .filter_map(|arg| if let Arg::Memory(memory) = arg { Some(&mut **memory) } else { None });
            let mut first: Vec<_> = memories.filter(|memory| is_based_on(memory, register)).collect();
            // A `move` has finished with its source when it works out its target.
            let second = first.split_off(if copies { first.len().min(1) } else { first.len() });
            [first, second]
        })
        .collect();
    groups.retain(|group| !group.is_empty());
    let offsets: Vec<Option<i128>> = groups.iter().map(|group| group[0].offset.signed_number()).collect();
    let mut moved = 0;
    for (position, group) in groups.iter_mut().enumerate() {
        let (Some(offset), bytes) = (offsets[position], i128::from(group[0].bytes)) else { return false };
        let advance = match step > 0 {
            true if offset == moved && moved + bytes <= step && offsets.get(position + 1) != Some(&Some(offset)) => 1,
            false if offset == moved - bytes && moved - bytes >= step => -1,
            _ => 0,
        };
        for memory in group {
            (memory.offset, memory.advance) =
                (memory.offset.like(if advance == 0 { offset - moved } else { 0 }), advance);
        }
        moved += bytes * i128::from(advance);
    }
    moved == step
}
