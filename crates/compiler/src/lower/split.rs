//! Splits integers that are wider than a register into limbs.
//!
//! Only carries tie limbs together, so most operations become one per limb, and those on dead or constant limbs then
//! vanish.

use crate::Target;
use crate::ir::{Address, Builder, Exit, Function, Inst, Op, Operand, Promises, Shift, Value, spread};
use crate::passes::Context;

pub fn split_wide(function: &mut Function, context: &mut Context) {
    let width = context.cpu.target.register_bits();
    let mut limbs: Vec<Vec<Value>> = function.values.table(Vec::new());
    for value in function.blocks.iter().flat_map(|block| block.definitions()) {
        limbs[value.index()] = if value.bits <= width {
            vec![value]
        } else {
            (0..value.bits / width).map(|_| function.values.fresh(width)).collect()
        };
    }
    let splitter = Splitter { target: context.cpu.target, width, limbs };
    function.locals.split(|operand| Some(splitter.operand(operand)));
    for block in &mut function.blocks {
        block.params = splitter.values(&block.params);
        for inst in std::mem::take(&mut block.insts) {
            splitter.inst(&mut Builder::new(&mut function.values, &mut block.insts).at(inst.place), inst);
        }
        if let Exit::Branch { args, .. } | Exit::Return(args) = &mut block.exit {
            *args = splitter.all(args);
        }
        block.exit.edges_mut().iter_mut().for_each(|edge| edge.args = splitter.all(&edge.args));
    }
}

struct Splitter {
    target: Target,
    width: u8,
    limbs: Vec<Vec<Value>>,
}

impl Splitter {
    fn values(&self, values: &[Value]) -> Vec<Value> {
        values.iter().flat_map(|value| &self.limbs[value.index()]).copied().collect()
    }

    fn operand(&self, operand: Operand) -> Vec<Operand> {
        let (width, count) = (self.width, usize::from(operand.bits() / self.width));
        match operand {
            _ if count <= 1 => vec![operand],
            Operand::Value(value) => self.limbs[value.index()].iter().map(|&limb| limb.into()).collect(),
            Operand::Int { number, .. } => spread(number, vec![width; count]),
            Operand::Address(address) => (0..count as u8)
                .map(|limb| Operand::Address(Address { bits: width, shift: limb * width, ..address }))
                .collect(),
            Operand::Undefined(_) => vec![Operand::Undefined(width); count],
        }
    }

    fn all(&self, operands: &[Operand]) -> Vec<Operand> {
        operands.iter().flat_map(|&operand| self.operand(operand)).collect()
    }

    fn inst(&self, b: &mut Builder, mut inst: Inst) {
        let (args, results) = (self.all(&inst.args), self.values(&inst.results));
        if let Op::Call { callee_limbs, .. } = &mut inst.op {
            *callee_limbs = self.target.pointer_bits() / self.width;
        }
        let narrow = args.len() == inst.args.len() && results.len() == inst.results.len();
        let limbs = match inst.op {
            _ if narrow => return b.insts.push(inst),
            Op::Copy | Op::Join => args,
            Op::Truncate => args.iter().zip(&results).map(|(&arg, result)| b.resize(arg, result.bits)).collect(),
            Op::ZeroExtend | Op::SignExtend => {
                let signed = inst.op == Op::SignExtend;
                let mut limbs: Vec<_> = args.iter().map(|&arg| b.extend(arg, self.width, signed)).collect();
                limbs.resize(results.len(), self.filler(b, &limbs, signed));
                limbs
            }
            Op::And | Op::Or | Op::Xor => {
                let (left, right) = args.split_at(results.len());
                left.iter().zip(right).map(|(&x, &y)| b.binary(inst.op.clone(), x, y)).collect()
            }
            Op::Shift(shift) => {
                let count = inst.args[1].number().expect("`lower_arithmetic` leaves only fixed wide shifts");
                self.shift(b, shift, &args[..results.len()], count.min(inst.results[0].bits.into()) as u8)
            }
            // A promise is about the whole number, whose upper limbs may yet be dropped.
            _ => return b.insts.push(Inst { args, results, promises: Promises::default(), ..inst }),
        };
        b.insts.extend(results.into_iter().zip(limbs).map(|(result, limb)| Inst::copy(result, limb)));
    }

    /// The limb that extends a number.
    fn filler(&self, b: &mut Builder, limbs: &[Operand], signed: bool) -> Operand {
        if signed { b.sign(limbs[limbs.len() - 1]) } else { Operand::int(self.width, 0) }
    }

    /// Moves whole limbs, and shifts by the rest. The 6502 shifts one bit at a time, so it goes the shorter way round.
    fn shift(&self, b: &mut Builder, shift: Shift, source: &[Operand], count: u8) -> Vec<Operand> {
        let (length, zero) = (source.len(), Operand::int(self.width, 0));
        let (whole, rest) = (usize::from(count / self.width), count % self.width);
        let back = self.width - rest;
        let overshoots = self.target == Target::C64 && rest > 4;
        let filler = self.filler(b, source, shift == Shift::RightSigned);
        match shift {
            Shift::RotateLeft => {
                let mut limbs = source.to_vec();
                limbs.rotate_right((whole + usize::from(overshoots)) % length);
                self.bits(b, shift, &limbs, if overshoots { length as u8 * self.width - back } else { rest })
            }
            Shift::Left => {
                let kept = &source[..length - whole];
                let shifted = match overshoots && kept.len() > 1 {
                    true => self.bits(b, Shift::Right, &[&[zero], kept].concat(), back)[..kept.len()].to_vec(),
                    false => self.bits(b, shift, kept, rest),
                };
                [vec![zero; whole], shifted].concat()
            }
            Shift::Right | Shift::RightSigned => {
                let kept = &source[whole..];
                let shifted = match overshoots && kept.len() > 1 {
                    true => self.bits(b, Shift::Left, &[kept, &[filler]].concat(), back)[1..].to_vec(),
                    false => self.bits(b, shift, kept, rest),
                };
                [shifted, vec![filler; whole]].concat()
            }
        }
    }

    /// Shifts limbs by less than one limb.
    fn bits(&self, b: &mut Builder, shift: Shift, limbs: &[Operand], count: u8) -> Vec<Operand> {
        if count == 0 {
            return limbs.to_vec();
        }
        if self.target == Target::C64 || count == 1 {
            return b.many(
                Op::Shift(shift),
                [limbs, &[Operand::int(8, count.into())]].concat(),
                &vec![self.width; limbs.len()],
            );
        }
        let mut funnel = |position: usize| {
            let (own, neighbour, other_way) = match shift {
                Shift::Left => (shift, position.checked_sub(1), Shift::Right),
                _ if position + 1 == limbs.len() => (shift, None, Shift::Left),
                _ => (Shift::Right, Some(position + 1), Shift::Left),
            };
            let stays = b.shift(own, limbs[position], count);
            let arrives = b.shift(other_way, neighbour.map_or(stays.like(0), |at| limbs[at]), self.width - count);
            b.or(stays, arrives)
        };
        (0..limbs.len()).map(&mut funnel).collect()
    }
}
