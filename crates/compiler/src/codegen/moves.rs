//! Turns parallel moves into moves one after the other.

use super::{Arg, Code, Inst, Location, Op};
use crate::ir::Operand;

/// `spare` holds one value of a cycle. With `can_swap`, a cycle among cells is done by exchanges instead.
pub fn sequence_moves(code: &mut Code, spare: Location, can_swap: bool) {
    for block in &mut code.blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            let idle = inst.op == Op::Move
                && inst.sources[0].reg().is_some()
                && inst.sources[0].is_same_place(&inst.targets[0]);
            if inst.op == Op::ParallelMove || idle {
                let bits = |target: &Arg| target.variable().map_or(inst.bits, |variable| code.variables[variable].bits);
                let bare = |arg: &Arg| arg.reg().map_or(arg.clone(), |reg| Arg::at(reg.at));
                let moves = inst
                    .sources
                    .iter()
                    .zip(&inst.targets)
                    .map(|(from, to)| Inst::new(Op::Move, bits(to), vec![bare(from)], vec![bare(to)]));
                let known = block.insts.len();
                sequence(moves.collect(), spare, can_swap, &mut block.insts);
                block.insts[known..].iter_mut().for_each(|step| step.place = inst.place);
                block.insts.get_mut(known).into_iter().for_each(|first| first.homes = inst.homes.clone());
                inst.op = Op::Moved;
            }
            block.insts.push(inst);
        }
    }
}

fn sequence(mut moves: Vec<Inst>, spare: Location, can_swap: bool, out: &mut Vec<Inst>) {
    // Constants come last, in the order in which a register can serve several.
    moves.sort_by_key(|step| if let Arg::Constant(constant) = step.sources[0] { Some(constant) } else { None });
    loop {
        moves.retain(|step| {
            step.sources != step.targets && !matches!(step.sources[0], Arg::Constant(Operand::Undefined(_)))
        });
        if let Some(free) = moves.iter().position(|step| moves.iter().all(|other| other.sources != step.targets)) {
            out.push(moves.remove(free));
            continue;
        }
        let Some(step) = moves.iter().find(|step| step.sources[0].reg().is_some()) else { return };
        let (from, to) = (step.sources[0].clone(), step.targets[0].clone());
        let readers = moves.iter().filter(|other| other.sources[0] == to);
        let (bits, swaps) =
            (readers.map(|other| other.bits).max().unwrap_or(8), can_swap && from.cell().and(to.cell()).is_some());
        let refuge = if swaps { from.clone() } else { Arg::at(spare) };
        out.push(match swaps {
            true => Inst::new(Op::Swap, 32, vec![from.clone(), to.clone()], vec![to.clone(), from.clone()]),
            false => Inst::new(Op::Move, bits, vec![to.clone()], vec![refuge.clone()]),
        });
        for source in moves.iter_mut().map(|other| &mut other.sources[0]) {
            if *source == to {
                *source = refuge.clone();
            } else if swaps && *source == from {
                *source = to.clone();
            }
        }
    }
}
