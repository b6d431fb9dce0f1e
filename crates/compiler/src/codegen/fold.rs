//! Folds loads and stores into the operations next to them.

use super::{Arg, BitSet, Code, Inst, Memory, Op};
use crate::ir::Operand;

/// How far an access may move: past all the limbs of a few 32-bit sums, and no further, which keeps the time linear.
const WINDOW: usize = 40;

/// Replaces each loaded variable that is used once, soon after, by the memory itself.
pub fn fold_loads(code: &mut Code) {
    let passed_on = code
        .blocks
        .iter()
        .filter(|block| block.successors.len() == 1)
        .filter_map(|block| block.insts.iter().rfind(|inst| inst.op == Op::ParallelMove));
    let passed_on: BitSet = passed_on.flat_map(|inst| &inst.sources).filter_map(Arg::variable).collect();
    // A load that moved past the step of its pointer would keep the old pointer alive beside the new.
    let steps = |inst: &Inst, address: &Arg| {
        matches!(inst.op, Op::Add(_))
            && inst.targets[0].variable().is_some_and(|next| passed_on.contains(next))
            && address.address_regs().any(|reg| inst.sources[0] == Arg::Reg(reg))
    };
    let uses = code.use_counts();
    for block in &mut code.blocks {
        for position in (0..block.insts.len()).rev() {
            let Inst { op: Op::Move, sources, targets, bits, .. } = &block.insts[position] else { continue };
            let (Some(memory), Some(1)) = (sources[0].memory(), targets[0].variable().map(|variable| uses[variable]))
            else {
                continue;
            };
            let later = &block.insts[position + 1..];
            let reached = later.iter().take(WINDOW).position(|inst| {
                inst.sources.contains(&targets[0]) || hinders(inst, memory, false) || steps(inst, &sources[0])
            });
            let Some(distance) = reached else { continue };
            let user = &later[distance];
            let Some(source) = user.sources.iter().position(|source| *source == targets[0]) else { continue };
            // A volatile access must be done once and whole, and in its turn.
            let exact = !memory.volatile || user.bits == *bits && (user.op == Op::Move || reads_once(user, source));
            if !(exact && takes_memory(&user.op)) {
                continue;
            }
            let mut memory = memory.clone();
            // A narrower operation reads the low part, which on the 68000 comes last.
            let bytes = source_bits(user, source) / 8;
            let Some(offset) = memory.bytes.checked_sub(bytes).and_then(|unread| memory.offset.plus(unread.into()))
            else {
                continue;
            };
            if bytes != memory.bytes
                && (memory.index.is_some() || offset.signed_number().is_some_and(|offset| offset > 0x7fff))
            {
                continue;
            }
            (memory.offset, memory.bytes) = (offset, bytes);
            block.insts[position + 1 + distance].sources[source] = Arg::Memory(Box::new(memory));
            block.insts.remove(position);
        }
    }
}

/// Makes an operation write to the memory that it reads. With `eagerly`, other stores move up to where their value is made.
pub fn fold_stores(code: &mut Code, eagerly: bool) {
    let uses = code.use_counts();
    for block in &mut code.blocks {
        let mut position = 0;
        while position < block.insts.len() {
            let store = &block.insts[position];
            position += 1;
            let (Op::Move, Some(memory)) = (&store.op, store.targets.first().and_then(Arg::memory)) else { continue };
            let Some(variable) = store.sources[0].variable().filter(|_| !memory.volatile) else { continue };
            let needed: Vec<_> = store.uses().collect();
            let stops =
                |inst: &Inst| inst.definitions().any(|reg| needed.contains(&reg)) || hinders(inst, memory, true);
            let Some(distance) = block.insts[..position - 1].iter().rev().take(WINDOW).position(stops) else {
                continue;
            };
            let at = position - 2 - distance;
            let maker = &block.insts[at];
            if maker.targets != store.sources || !takes_memory(&maker.op) {
                continue;
            }
            let in_place =
                maker.bits == store.bits && maker.sources.iter().any(|source| source.is_same_place(&store.targets[0]));
            if in_place && uses[variable] == 1 {
                position -= 1;
                block.insts[at].targets = block.insts.remove(position).targets;
            } else if eagerly {
                block.insts[at + 1..position].rotate_right(1);
            }
        }
    }
}

/// Whether an instruction compares a source with another variable, which both CPUs do with one read.
fn reads_once(inst: &Inst, source: usize) -> bool {
    matches!(inst.op, Op::Branch { borrows: false, .. }) && inst.sources[1 - source].variable().is_some()
}

fn takes_memory(op: &Op) -> bool {
    !matches!(op, Op::Entry | Op::ParallelMove | Op::Call(_) | Op::Barrier | Op::Return)
}

/// How much of a source an instruction reads.
fn source_bits(inst: &Inst, source: usize) -> u8 {
    match (&inst.op, source) {
        (Op::Extend { from, .. }, _) => *from,
        (Op::Shift(_), 1) => 8,
        (Op::Join | Op::MulWide { .. }, _) | (Op::DivNarrow { .. } | Op::AddWord, 1) => 16,
        _ => inst.bits,
    }
}

/// Whether an access to `memory` cannot move past an instruction.
fn hinders(inst: &Inst, memory: &Memory, writes: bool) -> bool {
    let conflicts = |other: &Memory, written: bool| {
        other.volatile || memory.volatile || (writes || written) && may_overlap(memory, other)
    };
    matches!(inst.op, Op::Call(_) | Op::Barrier | Op::ParallelMove)
        || inst.sources.iter().filter_map(Arg::memory).any(|other| conflicts(other, false))
        || inst.targets.iter().filter_map(Arg::memory).any(|other| conflicts(other, true))
}

fn may_overlap(a: &Memory, b: &Memory) -> bool {
    let same_registers = (&a.base, &a.index, a.index_bits) == (&b.base, &b.index, b.index_bits);
    let distance = match (a.offset, b.offset) {
        (Operand::Address(x), Operand::Address(y)) if x.base != y.base => {
            return !(a.base.is_empty() && b.base.is_empty());
        }
        (Operand::Address(x), Operand::Address(y)) => Some(i128::from(y.offset) - i128::from(x.offset)),
        (x, y) => y.signed_number().zip(x.signed_number()).map(|(y, x)| y - x),
    };
    !same_registers || distance.is_none_or(|distance| -i128::from(b.bytes) < distance && distance < a.bytes.into())
}
