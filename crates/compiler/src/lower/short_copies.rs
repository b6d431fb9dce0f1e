//! Writes out the copies and fills that are shorter than a loop, and makes a plain loop of each that is volatile.

use crate::ir::{Access, Builder, Condition, Function, Inst, Op, Operand, Site, Writer, pieces};
use crate::passes::Context;

/// A copy that may overlap keeps all its pieces in registers, and one in compact code takes bytes for each.
const FEW_MOVES: u32 = 4;

pub fn expand_short_copies(function: &mut Function, context: &mut Context) {
    let is_area = |inst: &Inst| matches!(inst.op, Op::MemCopy { .. } | Op::MemFill(_));
    let volatile = function.sites().filter(|(_, inst)| is_area(inst) && !inst.op.is_plain_access());
    let volatile: Vec<(Site, Inst)> = volatile.map(|(site, inst)| (site, inst.clone())).collect();
    volatile
        .into_iter()
        .rev()
        .for_each(|(site, inst)| Writer::replace(function, site, |writer| bytewise(writer, &inst)));

    let (cpu, compact) = (context.cpu, function.compact);
    function.rewrite(|b, _, inst| {
        let (access, &[to, from, size]) = (inst.op.access().filter(|_| is_area(inst))?, inst.args.as_slice()) else {
            return None;
        };
        let may_overlap = matches!(inst.op, Op::MemCopy { may_overlap: true, .. });
        let is_fill = matches!(inst.op, Op::MemFill(_));
        let widest = if access.align > 1 && (!is_fill || from.number().is_some()) { cpu.widest_move } else { 1 };
        let most = if compact || may_overlap { FEW_MOVES } else { cpu.most_moves };
        let all = pieces(u32::try_from(size.number()?).ok().filter(|&size| size <= most * widest)?, widest);
        let place = |b: &mut Builder, start, offset: u32| {
            (
                Access { align: access.align.min(1 << (offset | 2).trailing_zeros()), ..access },
                b.offset_int(start, offset.into()),
            )
        };
        for batch in all.chunks(if may_overlap { usize::MAX } else { 1 }) {
            let mut fetch = |&(offset, bytes): &(u32, u8)| match from.number() {
                _ if !is_fill => {
                    let (access, address) = place(b, from, offset);
                    b.load(access, address, bytes * 8)
                }
                Some(byte) => Operand::int(bytes * 8, byte * 0x0101_0101),
                None => from,
            };
            let values: Vec<Operand> = batch.iter().map(&mut fetch).collect();
            for (&(offset, _), value) in batch.iter().zip(values) {
                let (access, address) = place(b, to, offset);
                b.store(access, address, value);
            }
        }
        Some(to)
    });
}

/// Each byte is read and written once: upwards, unless that would overwrite what is still to be read.
fn bytewise(writer: &mut Writer, inst: &Inst) {
    const ACCESS: Access = Access { volatile: true, ..Access::BYTES };
    let [to, from, size] = [0, 1, 2].map(|at| inst.args[at]);
    let (mut first, mut step, mut b) = (size.like(0), size.like(1), writer.b());
    if let Op::MemCopy { may_overlap: true, .. } = inst.op {
        let (ahead, last) = (b.sub(to, from), b.add_int(size, -1));
        [first, step] = [(last, first), (size.like(-1), step)]
            .map(|(down, up)| b.choose(Condition::Below, [ahead, size], down, up));
    }
    writer.repeat(&[size, first], (Condition::NotEqual, size.like(0)), Some(size), |b, now| {
        let byte = match inst.op {
            Op::MemFill(_) => from,
            _ => {
                let source = b.offset(from, now[1]);
                b.load(ACCESS, source, 8)
            }
        };
        let target = b.offset(to, now[1]);
        b.store(ACCESS, target, byte);
        vec![b.add_int(now[0], -1), b.add(now[1], step)]
    });
}
