//! Shifts by a variable count, which neither CPU does quickly.

use super::repeat::Writer;
use super::{Context, Snapshot};
use crate::Target;
use crate::ir::{Access, Base, Condition, Definitions, Function, Inst, Op, Operand, Shift, Static};

/// From this count on, the routines gain by moving a whole byte.
const WHOLE_BYTE: u128 = 8;

/// Writes the 6502's busy shifts by a small count out as loops. Calling one takes as long as three rounds.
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

/// LLVM packs the bytes of a small `match` into one number, and shifts the wanted one down. This makes a table of them.
pub fn look_up_bytes(function: &mut Function, context: &mut Context) {
    let definitions = Definitions::of(function);
    function.rewrite(|b, _, inst| {
        (inst.op == Op::Truncate && inst.results[0].bits == 8).then_some(())?;
        let (Op::Shift(Shift::Right), &[Operand::Int { number, bits }, mut count]) = definitions.get(inst.args[0])?
        else {
            return None;
        };
        while let Some((Op::Truncate | Op::ZeroExtend, &[source])) = definitions.get(count) {
            count = source;
        }
        let (Op::Shift(Shift::Left), &[index, Operand::Int { number: 3, .. }]) = definitions.get(count)? else {
            return None;
        };
        let (size, table) =
            (u32::from(bits / 8), context.module.symbols.intern(&format!("table of {number:x}/{bits}")));
        let bytes = number.to_le_bytes()[..size as usize].to_vec();
        context.module.statics.insert(table, Static { size, bytes, align: 1, constant: true, ..Static::default() });
        // A longer shift has no defined result, but it may be worked out and then dropped.
        let (width, index) = (context.target.pointer_bits(), b.and_int(index, u128::from(size - 1)));
        let offset = b.resize(index, width);
        let address = b.add(offset, Operand::address(Base::Symbol(table), width));
        Some(b.load(Access { volatile: false, even: false }, address, 8))
    });
}
