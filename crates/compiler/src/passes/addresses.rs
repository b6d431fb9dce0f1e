//! Takes each address apart into what the CPU adds up by itself.
//!
//! - 68000: a constant, then up to two registers. The first is 32 bits wide, and the second may be a signed word.
//! - 6502: a base and a byte that indexes it. Accesses become single bytes here, and `split_wide` later makes two
//!   limbs of the base. An access that comes here with an index promises that all its bytes lie within 256 of the base.

use std::collections::{BTreeSet, HashMap};

use super::{Context, Snapshot};
use crate::Target;
use crate::analysis::{Linear, Ranges, possible_bits};
use crate::ir::{Access, BlockId, Builder, Definitions, Function, Inst, Op, Operand};

/// So many places at fixed distances get a pointer each before a loop, which spares it changing Y.
const MOST_POINTERS: usize = 4;

/// More places near each other than this share one whole pointer, which is quicker than adding a high byte for each.
const MOST_PAGE_SUMS: usize = 2;

pub fn choose_addresses(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let mut chooser = Chooser {
        ranges: snapshot.ranges(),
        definitions: &snapshot.definitions,
        kept_whole: kept_whole(function, &snapshot.definitions),
        snapshot: &snapshot,
        homes: function.defining_blocks(),
        offsets: HashMap::new(),
        offsets_in_loops: HashMap::new(),
    };
    for ((block, _), inst) in function.sites().filter(|_| context.target == Target::C64) {
        if let (Op::Load(_), &[address]) | (Op::Store(_), &[_, address]) = (&inst.op, inst.args.as_slice()) {
            let (rest, _) = chooser.without_index(block, address);
            let in_loop = (snapshot.loops.innermost[block], rest.terms.clone());
            chooser.offsets_in_loops.entry(in_loop).or_default().insert(rest.constant);
            chooser.offsets.entry(rest.terms).or_default().insert(rest.constant);
        }
    }
    function.rewrite(|b, block, inst| {
        let (Op::Load(access) | Op::Store(access)) = inst.op else { return None };
        let (stored, address) = inst.args.split_at(1 - inst.results.len());
        let bits = inst.results.first().map_or_else(|| stored[0].bits(), |result| result.bits);
        Some(match context.target {
            Target::St => {
                let parts = chooser.m68000(b, block, address[0]);
                let widths: Vec<_> = inst.results.iter().map(|result| result.bits).collect();
                b.many(inst.op.clone(), [stored, &parts].concat(), &widths).first().copied().unwrap_or(address[0])
            }
            Target::C64 => {
                let [base, index] =
                    address.try_into().unwrap_or_else(|_| chooser.mos6502(b, block, address[0], bits / 8));
                bytewise(b, access, stored.first().copied(), [base, index], 0, bits)
            }
        })
    });
}

/// LLVM writes `4 * i + 1` with an `or`. As a sum, the 6502 gets it by stepping its index register.
pub fn add_to_indices(function: &mut Function, context: &mut Context) {
    if context.target != Target::C64 {
        return;
    }
    let (definitions, mut other_uses) = (Definitions::of(function), function.use_counts());
    let accesses = function.insts().filter(|inst| matches!(inst.op, Op::Load(_) | Op::Store(_)));
    accesses.filter_map(|inst| inst.args.last()?.value()).for_each(|index| other_uses[index.index()] -= 1);
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts).filter(|inst| inst.op == Op::Or) {
        let is_apart = inst.args[1].number().is_some_and(|bits| possible_bits(&definitions, inst.args[0]) & bits == 0);
        if is_apart && other_uses[inst.results[0].index()] == 0 {
            inst.op = Op::Add;
        }
    }
}

/// Marks the values that the program needs whole, for anything other than an address or a part of one.
fn kept_whole(function: &Function, definitions: &Definitions) -> Vec<bool> {
    let mut whole = function.values.table(false);
    let is_sum = |inst: &Inst| inst.op == Op::Add;
    let direct = function.insts().filter(|inst| !is_sum(inst)).flat_map(|inst| match inst.op {
        Op::Load(_) => &[],
        Op::Store(_) => &inst.args[..1],
        _ => inst.args.as_slice(),
    });
    let mut pending: Vec<Operand> =
        direct.chain(function.blocks.iter().flat_map(|block| block.exit.operands())).copied().collect();
    while let Some(operand) = pending.pop() {
        if let Some(value) = operand.value().filter(|value| !std::mem::replace(&mut whole[value.index()], true)) {
            pending
                .extend(definitions.inst(value.into()).filter(|inst| is_sum(inst)).iter().flat_map(|inst| &inst.args));
        }
    }
    whole
}

type Terms = Vec<(Operand, i128)>;

struct Chooser<'a> {
    snapshot: &'a Snapshot,
    ranges: Ranges<'a>,
    definitions: &'a Definitions,
    kept_whole: Vec<bool>,
    homes: Vec<BlockId>,
    /// The constants that the 6502's accesses add to each sum of terms.
    offsets: HashMap<Terms, BTreeSet<i128>>,
    /// The same for each loop by itself.
    offsets_in_loops: HashMap<(Option<usize>, Terms), BTreeSet<i128>>,
}

impl Chooser<'_> {
    /// The address as a sum. Sums of two variables that the program keeps anyway, or made outside the loop, stay whole.
    fn sum(&self, block: BlockId, address: Operand, stops: impl Fn(Operand) -> bool) -> Linear {
        let loops = &self.snapshot.loops;
        Linear::of(self.definitions, address, &|operand| {
            let (Some((Op::Add, args)), Some(value)) = (self.definitions.get(operand), operand.value()) else {
                return false;
            };
            let outside = loops.innermost[block].is_some_and(|inner| !loops.contains(inner, self.homes[value.index()]));
            let is_indexed = value.bits == 16 && args[1].is_constant() && self.ranges.at(args[0], block).fits(8);
            !stops(operand)
                && (args[1].number().is_some() || is_indexed || !(outside || self.kept_whole[value.index()]))
        })
    }

    fn word(&self, b: &mut Builder, block: BlockId, term: Operand) -> Option<Operand> {
        match self.definitions.get(term) {
            Some((Op::SignExtend, &[source])) => Some(b.extend(source, 16, true)),
            _ => self.ranges.at(term, block).fits(15).then(|| b.resize(term, 16)),
        }
    }

    fn m68000(&self, b: &mut Builder, block: BlockId, address: Operand) -> Vec<Operand> {
        let mut sum = self.sum(block, address, |_| false);
        let offset = address.like(sum.constant);
        // A constant address, or else the first full-width term, is the base.
        let narrow: Vec<_> = sum.terms.iter().map(|&(term, _)| self.word(b, block, term).is_some()).collect();
        let base =
            sum.terms.iter().position(|(term, _)| term.is_constant()).or(narrow.iter().position(|narrow| !narrow));
        if let Some(base) = base {
            sum.terms[..=base].rotate_right(1);
        }
        match *sum.terms.as_slice() {
            [] => vec![offset],
            [(base, 1)] if base.is_constant() => vec![b.add_int(base, sum.constant)],
            [(base, 1)] if i16::try_from(sum.constant).is_ok() => vec![offset, base],
            [(index, 1)] => vec![address.like(0), offset, self.word(b, block, index).unwrap_or(index)],
            [.., (index, 1)] => {
                sum.terms.pop();
                let kept = if i8::try_from(sum.constant).is_ok() { std::mem::take(&mut sum.constant) } else { 0 };
                vec![address.like(kept), sum.build(b), self.word(b, block, index).unwrap_or(index)]
            }
            _ => vec![address.like(0), address],
        }
    }

    /// An address without the byte that can index it, if it has one.
    fn without_index(&self, block: BlockId, address: Operand) -> (Linear, Option<Operand>) {
        let is_byte = |term: Operand| self.ranges.at(term, block).fits(8) && !term.is_constant();
        let mut sum = self.sum(block, address, |operand| {
            is_byte(operand) && self.definitions.get(operand).is_some_and(|(_, args)| !args[1].is_constant())
        });
        // Of two bytes, the one that changes in the loop.
        let bytes = (0..sum.terms.len()).filter(|&at| sum.terms[at].1 == 1 && is_byte(sum.terms[at].0));
        let index = bytes.max_by_key(|&at| !self.is_invariant(block, sum.terms[at].0));
        let index = index.map(|at| sum.terms.remove(at).0);
        (sum, index)
    }

    /// Whether an index goes through elements of several bytes, so that Y has to pass each of them anyway.
    fn strides(&self, index: Operand) -> bool {
        let byte = if let Some((Op::ZeroExtend, &[byte])) = self.definitions.get(index) { byte } else { index };
        let args =
            self.snapshot.function.blocks.iter().flat_map(|block| block.exit.edges()).flat_map(|edge| &edge.args);
        args.filter_map(|&arg| self.definitions.get(arg)).any(|(op, args)| {
            *op == Op::Add && args[0] == byte && args[1].number().is_some_and(|step| (2..=8).contains(&step))
        })
    }

    fn is_invariant(&self, block: BlockId, term: Operand) -> bool {
        let loops = &self.snapshot.loops;
        loops.innermost[block]
            .is_some_and(|it| term.value().is_none_or(|term| !loops.contains(it, self.homes[term.index()])))
    }

    /// Takes from a sum's constant what Y is to add, at most `room`, so that accesses near each other share a pointer.
    fn take_offset(&self, sum: &mut Linear, room: i128) -> i128 {
        let adds_anyway = sum.terms.iter().any(|(term, _)| term.is_constant());
        let others = self.offsets.get(&sum.terms).into_iter().flatten().copied();
        let mut starts = (!adds_anyway).then_some(0).into_iter().chain(others);
        let start = starts.find(|start| (0..=room).contains(&(sum.constant - start))).unwrap_or(sum.constant);
        std::mem::replace(&mut sum.constant, start) - start
    }

    /// In a short array of arrays, adding the row to the column is quicker than making a pointer to the row.
    fn both_in_index(
        &self,
        b: &mut Builder,
        block: BlockId,
        sum: &Linear,
        index: Operand,
        room: i128,
    ) -> Option<[Operand; 2]> {
        let (fixed, terms) = sum.terms.iter().partition::<Terms, _>(|(term, _)| term.is_constant());
        let base = Linear { terms: fixed, ..sum.clone() }.as_constant()?;
        terms.iter().any(|&(term, _)| !self.is_invariant(block, term)).then_some(())?;
        let mut offset = Linear { bits: sum.bits, constant: 0, terms };
        offset.add_term(index, 1);
        (self.ranges.of_sum(&offset, block).most as i128 <= room).then(|| {
            let offset = offset.build(b);
            [base, b.resize(offset, 8)]
        })
    }

    fn mos6502(&self, b: &mut Builder, block: BlockId, address: Operand, bytes: u8) -> [Operand; 2] {
        let ((mut sum, index), room) = (self.without_index(block, address), 256 - i128::from(bytes));
        if let Some(parts) = index.and_then(|index| self.both_in_index(b, block, &sum, index, room)) {
            return parts;
        }
        if let Some(index) = index {
            let room = room - self.ranges.at(index, block).most as i128;
            if sum.as_constant().is_some() || room >= 0 {
                let in_loop = (self.snapshot.loops.innermost[block], sum.terms.clone());
                let is_kept = sum.terms.iter().all(|&(term, _)| self.is_invariant(block, term))
                    && self.offsets_in_loops.get(&in_loop).is_some_and(|all| all.len() <= MOST_POINTERS)
                    && !self.strides(index);
                let offset = if sum.as_constant().is_some() || is_kept { 0 } else { self.take_offset(&mut sum, room) };
                let index = b.resize(index, 8);
                return [sum.build(b), b.add_int(index, offset)];
            }
            sum.add_term(index, 1);
        }
        // `table + i` is `table + 256 * high(i)`, indexed by `low(i)`: only the high bytes are added.
        let in_loop = self.offsets_in_loops.get(&(self.snapshot.loops.innermost[block], sum.terms.clone()));
        let neighbours = in_loop.map_or(0, |all| all.range(sum.constant - 0xff..sum.constant + 0x100).count());
        if sum.terms.len() > 1
            && neighbours <= MOST_PAGE_SUMS
            && let Some(at) = sum.terms.iter().rposition(|&(term, factor)| factor == 1 && !term.is_constant())
            // Y can go one past an even index.
            && let Some(room) = (2 - (possible_bits(self.definitions, sum.terms[at].0) & 1)).checked_sub(bytes.into())
        {
            let (offset, (index, _)) = (self.take_offset(&mut sum, room as i128), sum.terms.remove(at));
            let (base, pages, low) = (sum.build(b), b.and_int(index, 0xff00), b.resize(index, 8));
            return [b.add(base, pages), b.add_int(low, offset)];
        }
        let offset = if sum.as_constant().is_some() { 0 } else { self.take_offset(&mut sum, room) };
        [sum.build(b), Operand::signed(8, offset)]
    }
}

/// Loads or stores `bits` bits, `offset` bytes in, low byte first.
fn bytewise(
    b: &mut Builder,
    access: Access,
    stored: Option<Operand>,
    address: [Operand; 2],
    offset: u8,
    bits: u8,
) -> Operand {
    if bits > 8 {
        let halves = stored.map(|value| [b.resize(value, bits / 2), b.high_half(value)]);
        let [low, high] = [0, 1].map(|half| {
            bytewise(
                b,
                access,
                halves.map(|halves| halves[usize::from(half)]),
                address,
                offset + half * bits / 16,
                bits / 2,
            )
        });
        return b.join(low, high);
    }
    let [base, index] = address;
    let parts = match base.plus(offset.into()) {
        Some(base) => [base, index],
        None => [base, b.add_int(index, offset.into())],
    };
    match stored {
        Some(byte) => {
            b.many(Op::Store(access), vec![byte, parts[0], parts[1]], &[]);
            byte
        }
        None => b.one(Op::Load(access), &parts, 8),
    }
}
