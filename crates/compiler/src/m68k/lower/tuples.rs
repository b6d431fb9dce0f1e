//! Keeps the fields of a small struct or enum apart, which rustc packs into one integer.
//!
//! Each field that is taken out is followed back to where it was put in, through choices and the parameters of blocks.

use std::collections::HashMap;

use crate::analysis::{Cfg, Snapshot, Values, split_edges};
use crate::ir::{
    Access, Block, BlockId, Builder, Condition, Edge, Exit, Function, Inst, Op, Operand, Shift, Value, mask,
};
use crate::passes::{Context, to_fixed_point};

/// A field that has come a longer way is taken out where that starts.
const MAX_DEPTH: u8 = 12;

/// So many bits of a value from some bit up.
type Field = (Value, u8, u8);

struct Unpacker<'a> {
    snapshot: &'a Snapshot,
    known: HashMap<Field, Operand>,
    /// What comes right after the definition of a value.
    after: HashMap<Value, Vec<Inst>>,
    /// The new parameters, with the block and the position of their originals.
    params: Vec<(Field, BlockId, usize)>,
}

pub fn unpack_tuples(function: &mut Function, _: &mut Context) {
    let moves_bytes =
        |inst: &Inst| matches!(inst.op, Op::Shift(Shift::Left)) && inst.args[1].number().is_some_and(|it| it % 8 == 0);
    if !function.insts().any(|inst| moves_bytes(inst) || inst.op == Op::Join) {
        return;
    }
    let mut trial = function.clone();
    let (snapshot, (known, after, params)) = (&Snapshot::take(&mut trial), Default::default());
    let mut unpacker = Unpacker { snapshot, known, after, params };
    unpacker.run(&mut trial);
    to_fixed_point(&mut trial);
    if work(&trial) < work(function) {
        *function = trial;
    }
}

/// A rough measure, in which a shift of whole bytes counts twice.
fn work(function: &Function) -> f32 {
    let mut function = function.clone();
    split_edges(&mut function);
    let cfg = Cfg::of(&function);
    let (runs, _) = crate::analysis::frequencies(&function, &cfg, &crate::analysis::Loops::of(&cfg));
    let cost = |inst: &Inst| match inst.op {
        Op::Truncate => 0.0,
        Op::Shift(_) | Op::Join => 2.0,
        _ => 1.0,
    };
    function
        .blocks
        .iter()
        .zip(runs)
        .map(|(block, runs)| runs * (block.insts.iter().map(cost).sum::<f32>() + 0.3 * block.params.len() as f32))
        .sum()
}

impl Unpacker<'_> {
    fn run(&mut self, function: &mut Function) {
        let (original, values, mut taken) = (&self.snapshot.function, self.snapshot.values(), HashMap::new());
        for ((block, _), inst) in original.sites() {
            let (Some(&whole), Some(&result)) = (inst.args.first(), inst.results.first()) else { continue };
            // Where the result's lowest bit is in the whole, and which of its bits come from there.
            let (lowest, kept) = match (&inst.op, inst.args.get(1).and_then(|it| it.number())) {
                (Op::Truncate, _) => (0, mask(result.bits)),
                (Op::Shift(Shift::Right), Some(count @ ..128)) if count % 8 == 0 => {
                    (count as u8, mask(result.bits) >> count)
                }
                (Op::And, Some(kept)) => (0, kept),
                _ => continue,
            };
            let wanted = kept & values.at(whole, block).ones >> lowest;
            let back = wanted.trailing_zeros() as u8 & !7;
            let bits = (128 - wanted.leading_zeros() as u8).saturating_sub(back).next_multiple_of(8);
            let is_whole = || (kept >> back) & mask(bits) == mask(bits);
            if [8, 16].contains(&bits) && bits < whole.bits() && is_whole() {
                taken.insert(result, (self.field(function, whole, lowest + back, bits, MAX_DEPTH), back));
            }
        }
        let tests = Vec::from_iter(original.blocks.iter().enumerate().filter_map(|(id, block)| {
            let Exit::Branch { condition, args, .. } = &block.exit else { return None };
            let bytes = compared_bytes(&values, id, *condition, args)?.into_iter();
            Some((id, bytes.map(|at| [0, 1].map(|side| self.field(function, args[side], at, 8, MAX_DEPTH))).collect()))
        }));
        let mut done = 0;
        while let Some(&((_, at, bits), block, position)) = self.params.get(done) {
            for (from, whole) in self.snapshot.brought(block, position) {
                let arg = self.field(function, whole, at, bits, MAX_DEPTH);
                function.blocks[from].exit.edges_mut()[0].args.push(arg);
            }
            done += 1;
        }
        for block in &mut function.blocks {
            let mut follow =
                |values: &[Value]| Vec::from_iter(values.iter().filter_map(|it| self.after.remove(it)).flatten());
            let first = follow(&block.params);
            for mut inst in std::mem::replace(&mut block.insts, first) {
                if let Some(&(field, back)) = inst.results.first().and_then(|result| taken.get(result)) {
                    let mut b = Builder::new(&mut function.values, &mut block.insts).at(inst.place);
                    let wide = b.resize(field, inst.results[0].bits);
                    inst = Inst::copy(inst.results[0], b.shift(Shift::Left, wide, back));
                }
                let later = follow(&inst.results);
                block.insts.extend([inst].into_iter().chain(later));
            }
        }
        tests.into_iter().for_each(|(id, bytes)| compare_bytes(function, id, bytes));
    }

    /// The field must lie within the whole.
    fn field(&mut self, function: &mut Function, whole: Operand, at: u8, bits: u8, depth: u8) -> Operand {
        let value = match whole {
            _ if bits == whole.bits() => return whole,
            Operand::Int { number, .. } => return Operand::int(bits, number >> at),
            Operand::Undefined(_) => return Operand::Undefined(bits),
            Operand::Value(value) => value,
            Operand::Address(_) => {
                let mut insts = Vec::new();
                let field = cut(&mut Builder::new(&mut function.values, &mut insts), whole, at, bits);
                function.blocks[0].insts.splice(0..0, insts);
                return field;
            }
        };
        if let Some(&known) = self.known.get(&(value, at, bits)) {
            return known;
        }
        let (snapshot, end, zero) = (self.snapshot, at + bits, Operand::int(bits, 0));
        let home = snapshot.home(whole).unwrap_or(0);
        let (made, mut part) = (snapshot.definitions.inst(whole).filter(|_| depth > 0), |whole, at| {
            self.field(function, whole, at, bits, depth - 1)
        });
        let count =
            made.and_then(|inst| inst.args.get(1)?.number()).map_or(0, |count| count.min(value.bits.into()) as u8);
        let (op, args) = match made.map(|inst| (&inst.op, inst.args.as_slice())) {
            Some((Op::ZeroExtend, [x])) if at >= x.bits() => return zero,
            Some((Op::ZeroExtend | Op::Truncate | Op::Join, &[x, ..])) if end <= x.bits() => return part(x, at),
            Some((Op::Join, &[low, high])) if at >= low.bits() => return part(high, at - low.bits()),
            Some((Op::Shift(Shift::Left), [_, Operand::Int { .. }])) if end <= count => return zero,
            Some((Op::Shift(Shift::Left), &[x, Operand::Int { .. }])) if at >= count && count % 8 == 0 => {
                return part(x, at - count);
            }
            Some((Op::Shift(Shift::Right), [_, Operand::Int { .. }])) if value.bits - at <= count => return zero,
            Some((Op::Shift(Shift::Right), &[x, Operand::Int { .. }]))
                if count <= value.bits - end && count % 8 == 0 =>
            {
                return part(x, at + count);
            }
            Some((op @ (Op::And | Op::Or | Op::Xor), &[x, y])) => (Some(op.clone()), vec![part(x, at), part(y, at)]),
            Some((Op::Select, &[test, x, y])) => (Some(Op::Select), vec![test, part(x, at), part(y, at)]),
            _ => (None, Vec::new()),
        };
        let position = snapshot.function.blocks[home].params.iter().position(|&it| it == value).filter(|_| home != 0);
        let mut b = Builder::new(&mut function.values, self.after.entry(value).or_default());
        let offset = u32::from((value.bits - end) / 8);
        // A word in the middle of a long is at an odd address.
        let is_loadable = |inst: &&Inst| inst.op.is_plain_access() && (bits == 8 || offset % 2 == 0);
        let field = match (op, made.filter(is_loadable), position) {
            (Some(op), ..) => b.one(op, &args, bits),
            (_, Some(load @ &Inst { op: Op::Load(access), .. }), _) if load.address().is_some() => {
                let address = b.offset_int(load.args[0], offset.into());
                b.load(Access { align: access.align.min(1 << (offset | 2).trailing_zeros()), ..access }, address, bits)
            }
            (.., Some(position)) => {
                let param = b.values.fresh(bits);
                function.blocks[home].params.push(param);
                self.params.push(((value, at, bits), home, position));
                param.into()
            }
            _ => cut(&mut b, whole, at, bits),
        };
        self.known.insert((value, at, bits), field);
        field
    }
}

/// Where the bytes are that decide a comparison, if it is quicker by those.
fn compared_bytes(values: &Values, block: BlockId, condition: Condition, args: &[Operand]) -> Option<Vec<u8>> {
    let &[x, y] = Some(args).filter(|args| args[0].bits() > 8)? else { return None };
    let ones = values.at(x, block).ones | values.at(y, block).ones;
    let mut bytes = (0..x.bits()).step_by(8).filter(|at| ones >> at & 0xff != 0);
    let is_put_together = |it| matches!(values.snapshot.definitions.get(it), Some((Op::Or | Op::Join, _)));
    match condition {
        Condition::Below | Condition::AboveOrEqual => bytes
            .next_back()
            .filter(|&top| top > 0 && y.number().is_some_and(|it| it & mask(top) == 0))
            .map(|it| vec![it]),
        Condition::Equal | Condition::NotEqual
            if x.bits() <= 32 && ones != 0 && [x, y].into_iter().any(is_put_together) =>
        {
            Some(bytes.rev().collect())
        }
        _ => None,
    }
}

/// Makes a block's branch one for each pair of bytes. Only a test for equality has several.
fn compare_bytes(function: &mut Function, mut id: BlockId, bytes: Vec<[Operand; 2]>) {
    let Block { exit: Exit::Branch { condition, edges, .. }, place, .. } = function.blocks[id].take_exit() else {
        return;
    };
    for (position, pair) in bytes.iter().enumerate() {
        let (test, mut edges) = (id, edges.clone());
        if position + 1 < bytes.len() {
            id = function.add_block(Block { place, ..Block::default() });
            edges[usize::from(condition == Condition::NotEqual)] = Edge::to(id);
        }
        function.blocks[test].exit = Exit::Branch { condition, args: pair.into(), edges };
    }
}

fn cut(b: &mut Builder, whole: Operand, at: u8, bits: u8) -> Operand {
    let shifted = b.shift(Shift::Right, whole, at);
    b.resize(shifted, bits)
}
