//! Uses the ranges of values: drops tests whose outcome is known, and computes small numbers in few bits.

use super::{Context, Snapshot};
use crate::Target;
use crate::analysis::{Range, Ranges};
use crate::ir::{BlockId, Builder, Condition, Exit, Function, Inst, Op, Operand, Shift};

pub fn decide_comparisons(function: &mut Function, _: &mut Context) {
    let snapshot = Snapshot::take(function);
    let (ranges, matters_in) = (snapshot.ranges(), where_values_matter(&snapshot));
    function.rewrite(|b, block, inst| {
        let natural = |arg: &Operand| ranges.at(*arg, block).fits(arg.bits() - 1);
        match (&inst.op, inst.args.as_slice()) {
            // `for i in 0..=n` steps by `i < n`, and only goes round again if that holds.
            (Op::Compare(condition), &[x, y]) => {
                let block = matters_in[inst.results[0].index()].unwrap_or(block);
                Some(Operand::int(8, ranges.decide(*condition, x, y, block)?.into()))
            }
            (Op::Div { signed: true }, &[x, y]) if inst.args.iter().all(natural) => {
                Some(b.binary(Op::Div { signed: false }, x, y))
            }
            (Op::Rem { signed: true }, &[x, y]) if inst.args.iter().all(natural) => {
                Some(b.binary(Op::Rem { signed: false }, x, y))
            }
            (Op::And, &[x, Operand::Int { number, .. }]) => {
                Some(x).filter(|_| number.wrapping_add(1).is_power_of_two() && ranges.at(x, block).most <= number)
            }
            _ => None,
        }
    });
    for (id, block) in function.blocks.iter_mut().enumerate() {
        // A truth value that is passed on after a branch on the same comparison.
        for arg in block.exit.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            if let Some((Op::Compare(condition), &[x, y])) = snapshot.definitions.get(*arg) {
                *arg = ranges.decide(*condition, x, y, id).map_or(*arg, |outcome| Operand::int(8, outcome.into()));
            }
        }
        if let Exit::Branch { condition, args, edges } = &block.exit
            && let Some(outcome) = ranges.decide(*condition, args[0], args[1], id)
        {
            block.exit = Exit::Jump(edges[usize::from(!outcome)].clone());
        }
    }
}

/// For each value, the nearest block that dominates all that it can affect.
fn where_values_matter(Snapshot { function, cfg, .. }: &Snapshot) -> Vec<Option<BlockId>> {
    let mut blocks: Vec<Option<BlockId>> = function.values.table(None);
    for &id in cfg.order.iter().rev() {
        let block = &function.blocks[id];
        block.exit.operands().for_each(|operand| cfg.cover(&mut blocks, operand, id));
        for inst in block.insts.iter().rev() {
            let onward =
                inst.results.first().filter(|_| inst.op.can_speculate()).and_then(|result| blocks[result.index()]);
            inst.args.iter().for_each(|arg| cfg.cover(&mut blocks, arg, onward.unwrap_or(id)));
        }
    }
    blocks
}

pub fn narrow(function: &mut Function, context: &mut Context) {
    let snapshot = Snapshot::take(function);
    let narrower = Narrower { ranges: snapshot.ranges(), target: context.target };
    function.rewrite(|b, block, inst| narrower.inst(b, block, inst));
    for &id in &snapshot.cfg.order {
        if let Exit::Branch { condition, args, edges } = function.blocks[id].exit.clone() {
            let (condition, args) = narrower.comparison(&mut function.build(id), id, condition, [args[0], args[1]]);
            function.blocks[id].exit = Exit::Branch { condition, args: args.into(), edges };
        }
        for (position, &param) in snapshot.function.blocks[id].params.iter().enumerate().filter(|_| id != 0) {
            let Some(bits) = narrower.width(narrower.ranges.at(param.into(), id), param.bits) else { continue };
            for &from in &snapshot.cfg.predecessors[id] {
                let wide = function.blocks[from].exit.edges()[0].args[position];
                function.blocks[from].exit.edges_mut()[0].args[position] = function.build(from).resize(wide, bits);
            }
            let small = function.values.fresh(bits);
            function.blocks[id].params[position] = small;
            let widen = Inst::new(narrower.extension(bits), vec![small.into()], vec![param]);
            function.blocks[id].insts.insert(0, widen);
        }
    }
}

struct Narrower<'a> {
    ranges: Ranges<'a>,
    target: Target,
}

impl Narrower<'_> {
    /// The 68000 extends a word's sign for free in addresses, and quickly elsewhere.
    fn extension(&self, from: u8) -> Op {
        if self.target == Target::St && from == 16 { Op::SignExtend } else { Op::ZeroExtend }
    }

    /// The widths below `bits` that are quicker, narrowest first.
    fn widths(&self, bits: u8) -> impl Iterator<Item = u8> {
        let least = if self.target == Target::St { 16 } else { 8 };
        [8, 16, 32, 64].into_iter().filter(move |width| (least..bits).contains(width))
    }

    fn width(&self, range: Range, bits: u8) -> Option<u8> {
        self.widths(bits).find(|&width| range.fits(width - u8::from(self.extension(width) == Op::SignExtend)))
    }

    /// The same number, with high limbs that are plainly zero.
    fn trimmed(&self, b: &mut Builder, block: BlockId, operand: Operand) -> Operand {
        let limbs = |width: &u8| *width >= self.target.register_bits() && !operand.is_constant();
        let Some(width) = self.width(self.ranges.at(operand, block), operand.bits()).filter(limbs) else {
            return operand;
        };
        let low = b.resize(operand, width);
        b.resize(low, operand.bits())
    }

    fn inst(&self, b: &mut Builder, block: BlockId, inst: &Inst) -> Option<Operand> {
        let (&[result], true) = (inst.results.as_slice(), inst.op.is_pure()) else { return None };
        let range = |operand: Operand| self.ranges.at(operand, block);
        let outcome = range(result.into());
        let (needed, narrowed) = match (&inst.op, inst.args.as_slice()) {
            (Op::Compare(condition), &[x, y]) => {
                let (condition, [x, y]) = self.comparison(b, block, *condition, [x, y]);
                return Some(b.compare(condition, x, y));
            }
            (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor, _) => (outcome, 0..2),
            (Op::Select, _) => (outcome, 1..3),
            (Op::Div { signed: false } | Op::Rem { signed: false }, &[x, y]) => (range(x).union(range(y)), 0..2),
            (Op::Shift(shift @ (Shift::Left | Shift::Right)), &[x, count]) => {
                let longest = 1_u128.unbounded_shl(range(count).most as u32).max(1);
                let needed = if *shift == Shift::Left { outcome } else { range(x) };
                (
                    needed.union(Range { least: 0, most: if range(count).most < 128 { longest } else { u128::MAX } }),
                    0..1,
                )
            }
            _ => return None,
        };
        let mut args = inst.args.clone();
        let Some(bits) = self.width(needed, result.bits) else {
            args[narrowed].iter_mut().for_each(|arg| *arg = self.trimmed(b, block, *arg));
            return Some(b.one(inst.op.clone(), &args, result.bits));
        };
        args[narrowed].iter_mut().for_each(|arg| *arg = b.resize(*arg, bits));
        let small = b.one(inst.op.clone(), &args, bits);
        Some(b.one(self.extension(bits), &[small], result.bits))
    }

    fn comparison(
        &self,
        b: &mut Builder,
        block: BlockId,
        condition: Condition,
        args: [Operand; 2],
    ) -> (Condition, [Operand; 2]) {
        let both = self.ranges.at(args[0], block).union(self.ranges.at(args[1], block));
        // Numbers that lie close together are equal when their low bits are.
        let needed = if condition.is_equality() { Range { least: 0, most: both.most - both.least } } else { both };
        let condition = if both.fits(args[0].bits() - 1) { condition.unsigned() } else { condition };
        match self.widths(args[0].bits()).find(|&width| needed.fits(width)) {
            Some(width) => (condition, args.map(|arg| b.resize(arg, width))),
            None => (condition, args.map(|arg| self.trimmed(b, block, arg))),
        }
    }
}
