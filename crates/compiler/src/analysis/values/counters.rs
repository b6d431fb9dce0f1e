//! Bounds the parameters of a loop that change by at most so much in each of at most so many rounds.

use crate::analysis::{Evolution, Snapshot, Stride};
use crate::ir::{Op, Operand, Range, Value};

/// A counter that is stepped under two nested conditions is seen.
const MAX_DEPTH: u8 = 4;

pub fn bound(evolution: &Evolution) -> Vec<(Value, Range)> {
    let ends: Vec<_> = evolution.own_blocks().filter_map(|block| evolution.any_end_at(block)).collect();
    let Some(rounds) = ends.iter().map(|end| end.most).min() else { return Vec::new() };
    let mut bounds = Vec::new();
    for (param, first, next) in evolution.params() {
        let (start, span) = evolution.values.at(first, evolution.preheader).as_arc();
        let travel = increase(evolution, param, next, MAX_DEPTH).and_then(|(least, most)| {
            Some([least.min(0).unsigned_abs().checked_mul(rounds)?, most.max(0).unsigned_abs().checked_mul(rounds)?])
        });
        if let Some([down, up]) = travel {
            let span = span.checked_add(down).and_then(|span| span.checked_add(up));
            bounds.push((param, Range::arc(param.bits, start.wrapping_sub(down), span)));
        }
        for end in &ends {
            let (tested, (start, span)) = (evolution.sum(end.counter), end.stays.as_arc());
            if tested.terms == [(param.into(), 1)] {
                bounds.push((param, Range::arc(param.bits, start.wrapping_sub(tested.constant as u128), Some(span))));
            }
        }
    }
    bounds
}

/// The least and the most by which `operand` is above the parameter.
fn increase(evolution: &Evolution, param: Value, operand: Operand, depth: u8) -> Option<(i128, i128)> {
    if operand == param.into() {
        return Some((0, 0));
    }
    let (snapshot, depth) = (evolution.snapshot, depth.checked_sub(1)?);
    let home = snapshot.home(operand).filter(|&home| snapshot.loops.innermost[home] == Some(evolution.index))?;
    let ways: Vec<Operand> = match snapshot.definitions.get(operand) {
        Some((Op::Add | Op::Offset { .. }, &[a, b])) => {
            return [(a, b), (b, a)].into_iter().find_map(|(counter, step)| {
                let ((least, most), step) =
                    (increase(evolution, param, counter, depth)?, evolution.values.at(step, home));
                Some((least.checked_add(step.lowest)?, most.checked_add(step.highest)?))
            });
        }
        Some((Op::Select, &[_, a, b])) => vec![a, b],
        _ if home == evolution.header => return None,
        _ => {
            let position = snapshot.function.blocks[home].params.iter().position(|&it| operand == it.into())?;
            snapshot.brought(home, position).map(|(_, arg)| arg).collect()
        }
    };
    ways.into_iter().try_fold((i128::MAX, i128::MIN), |(least, most), way| {
        let (low, high) = increase(evolution, param, way, depth)?;
        Some((least.min(low), most.max(high)))
    })
}

/// The remainder that each counter keeps, however many loops and branches its steps are in. By a value's index.
pub fn strides(snapshot: &Snapshot) -> Vec<Option<Stride>> {
    let (mut strides, mut changed) = (snapshot.function.values.table(None), snapshot.cfg.has_cycle());
    let of = |strides: &[Option<Stride>], operand| match operand {
        Operand::Value(value) => strides[value.index()],
        Operand::Int { number: number @ ..0x8000, .. } => Some(Stride::new(0, number as i64, false)),
        _ => Some(Stride::ANY),
    };
    while std::mem::take(&mut changed) {
        for (id, block) in snapshot.cfg.order.iter().map(|&id| (id, &snapshot.function.blocks[id])) {
            for (position, value) in block.definitions().enumerate() {
                let new = match snapshot.definitions.inst(value.into()) {
                    None if id > 0 => {
                        snapshot.brought(id, position).filter_map(|it| of(&strides, it.1)).reduce(Stride::union)
                    }
                    Some(inst) if let Some(step) = inst.rise() => {
                        of(&strides, inst.args[0]).map(|it| Stride::new(it.step, it.rest + step, false))
                    }
                    _ => Some(Stride::ANY),
                };
                changed |= std::mem::replace(&mut strides[value.index()], new) != new;
            }
        }
    }
    strides
}
