//! Writes the 6502's busy shifts by a small, variable count out as loops. Calling one takes as long as three rounds.

use super::repeat::Writer;
use super::{Context, Snapshot};
use crate::Target;
use crate::ir::{Condition, Function, Inst, Op, Shift};

/// From this count on, the routines gain by moving a whole byte.
const WHOLE_BYTE: u128 = 8;

pub fn expand_shifts(function: &mut Function, context: &mut Context) {
    let is_variable = |inst: &Inst| {
        matches!(inst.op, Op::Shift(shift) if shift != Shift::RotateLeft)
            && inst.results[0].bits <= 16
            && inst.args.iter().all(|arg| !arg.is_constant())
    };
    if context.target != Target::C64 || !function.insts().any(is_variable) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, hot) = (snapshot.ranges(), snapshot.hot_blocks());
    let shifts: Vec<_> =
        snapshot.function.sites().filter(|((block, _), inst)| hot[*block] && is_variable(inst)).collect();
    for (site, inst) in shifts.into_iter().rev() {
        let (count, counts) = (inst.args[1], ranges.at(inst.args[1], site.0));
        if inst.results[0].bits == 8 || counts.most <= WHOLE_BYTE {
            Writer::replace(function, site, |writer| {
                let (test, unless) = ((Condition::NotEqual, count.like(0)), (counts.least == 0).then_some(count));
                let lasts = writer.repeat(&[count, inst.args[0]], test, unless, |b, now| {
                    let shifted = b.binary(inst.op.clone(), now[1], count.like(1));
                    vec![b.add_int(now[0], -1), shifted]
                });
                writer.b().insts.push(Inst::copy(inst.results[0], lasts[1]));
            });
        }
    }
}
