//! Makes a call again of a short loop that only moves bytes along, which LLVM leaves where the areas overlap.

use super::progression::Shape;
use crate::analysis::Linear;
use crate::ir::{Access, Exit, Function, Inst, Op, Operand};
use crate::passes::{Context, Snapshot};

/// Shorter loops are left alone, since LLVM has unrolled what it pays to.
const LENGTHS: std::ops::Range<u128> = 8..256;

pub fn recognise_moves(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let (ranges, homes) = (snapshot.ranges(), function.defining_blocks());
    for shape in Shape::all(&snapshot, &ranges, &homes).filter(|shape| snapshot.loops.is_innermost(shape.index)) {
        replace(&shape, function, context);
    }
}

fn replace(shape: &Shape, function: &mut Function, context: &mut Context) -> Option<()> {
    let original = &shape.snapshot.function;
    let insts = shape.own_blocks().flat_map(|block| original.blocks[block].insts.iter().map(move |inst| (block, inst)));
    let accesses: Vec<_> = insts.filter(|(_, inst)| !inst.op.is_pure()).collect();
    let (pairs @ [_, ..], []) = accesses.as_chunks::<2>() else { return None };
    let end = shape.countdown(function).filter(|_| shape.exits() == 1 && !shape.is_used_later())?;
    let length = Some(end.last_round.as_constant()?.number()? + 1).filter(|length| LENGTHS.contains(length))?;
    let runs_always = accesses.iter().all(|(block, _)| shape.snapshot.cfg.dominates(*block, end.block));
    let moves = pairs.iter().map(|[(_, load), (_, store)]| areas(shape, function, load, store, length as i128));
    let moves = moves.collect::<Option<Vec<_>>>().filter(|_| runs_always)?;
    // Several are done one after the other, so each must keep to an object of its own.
    let object = |[to, from]: &[Linear; 2]| {
        let [to, from] = [to, from].map(|start| shape.object_around(function, context.module, start, length));
        to.filter(|_| to == from)
    };
    let objects: Vec<_> = moves.iter().map(object).collect();
    if moves.len() > 1 && (0..moves.len()).any(|at| objects[at].is_none() || objects[..at].contains(&objects[at])) {
        return None;
    }
    let mut b = function.build(shape.preheader).at(accesses[1].1.place);
    for [to, from] in moves {
        let args = [to.build(&mut b), from.build(&mut b), Operand::int(to.bits, length)];
        context.runtime().run(&mut b, "petri_move", &args);
    }
    function.blocks[shape.preheader].exit = Exit::Jump(original.blocks[end.block].exit.edges()[end.exit].clone());
    Some(())
}

/// The starts of what is written and read, if no byte is read after it has been written.
fn areas(shape: &Shape, function: &mut Function, load: &Inst, store: &Inst, length: i128) -> Option<[Linear; 2]> {
    let (Op::Load(Access { volatile: false, .. }), Op::Store(Access { volatile: false, .. })) = (&load.op, &store.op)
    else {
        return None;
    };
    let (&[from], &[byte, to]) = (load.args.as_slice(), store.args.as_slice()) else { return None };
    let [to, from] = [shape.progression(function, to)?, shape.progression(function, from)?];
    let step = to.fixed_step().filter(|step| step.abs() == 1 && to.step == from.step)?;
    let mut distance = shape.opened(&from.start);
    distance.add_multiple(&shape.opened(&to.start), -1);
    (byte == load.results[0].into() && byte.bits() == 8 && distance.terms.is_empty() && distance.constant * step > 0)
        .then(|| {
            [to.start, from.start].map(|mut start| {
                start.add_term(Operand::signed(start.bits, step.min(0) * (length - 1)), 1);
                start
            })
        })
}
