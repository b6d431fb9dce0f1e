//! Which remainder a number always leaves. That tells the fields of an array's elements apart.

use super::bytes::Window;
use crate::analysis::Values;
use crate::ir::{BlockId, Inst, Op, Operand, Range, Shift};

/// An object, two indices, and a constant beside each.
const MOST_PARTS: usize = 6;

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The number, read as signed, is `rest` and a multiple of `step`.
#[derive(Clone, Copy, PartialEq)]
pub struct Stride {
    pub step: i64,
    pub rest: i64,
    /// Of a pointer, whether it is made from a constant one by the rules alone.
    pub is_traced: bool,
}

/// How a value gets its stride from those of its parts. None of them wraps.
#[derive(Clone, Copy)]
pub enum Rule {
    /// The first, and the second times 1 or -1.
    Sum(Operand, Operand, i64),
    Product(Operand, i64),
    Select(Operand, Operand, Operand),
    Parameter(BlockId, usize),
    /// Only its low bits tell.
    Bits,
}

impl Stride {
    pub const ANY: Self = Self { step: 1, rest: 0, is_traced: false };

    pub fn new(step: i64, rest: i64, is_traced: bool) -> Self {
        if rest.abs() > 1 << 40 {
            return Self::ANY;
        }
        Self { step, rest: rest.checked_rem_euclid(step).unwrap_or(rest), is_traced }
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(gcd(gcd(self.step, other.step), self.rest - other.rest), self.rest, self.is_traced && other.is_traced)
    }

    fn of_bits(range: Range) -> Self {
        match range.number() {
            _ if range.bits > 32 => Self::ANY,
            Some(_) => Self::new(0, range.lowest as i64, true),
            None => Self::new(1 << range.ones.trailing_zeros().min(14), 0, true),
        }
    }
}

/// Each value's rule and stride. One that is never worked out has none.
#[derive(Default)]
pub struct Strides(Vec<Option<(Rule, Stride)>>);

impl Strides {
    /// `params` has those of the function's parameters that its callers tell.
    pub fn of(values: &Values, params: &[Option<Stride>], is_pointer: &[bool]) -> Self {
        let (function, cfg) = (&values.snapshot.function, &values.snapshot.cfg);
        let leaf = |value: crate::ir::Value, block| match is_pointer[value.index()] {
            true => Stride::ANY,
            false => Stride::of_bits(values.at(value.into(), block)),
        };
        let (mut this, mut derived) = (Self(function.values.table(None)), Vec::new());
        for &id in cfg.order.iter().filter(|&&id| values.is_reached(id)) {
            let block = &function.blocks[id];
            for (at, &param) in block.params.iter().enumerate() {
                match params.get(at).copied().flatten() {
                    _ if id != 0 && param.bits <= 32 => derived.push((param, Rule::Parameter(id, at))),
                    Some(passed) if id == 0 => this.0[param.index()] = Some((Rule::Parameter(0, at), passed)),
                    _ => this.0[param.index()] = Some((Rule::Bits, leaf(param, id))),
                }
            }
            for (inst, &result) in block.insts.iter().flat_map(|inst| inst.results.iter().map(move |it| (inst, it))) {
                let is_distance = inst.op == Op::Sub
                    && inst.args.iter().any(|arg| arg.value().is_some_and(|it| is_pointer[it.index()]));
                match rule(values, inst, id).filter(|_| result.bits <= 32 && !is_distance) {
                    Some(rule) => derived.push((result, rule)),
                    None => this.0[result.index()] = Some((Rule::Bits, leaf(result, id))),
                }
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(value, rule) in &derived {
                let new = this.apply(values, rule).into_iter().chain(this.get(value.into())).reduce(Stride::union);
                changed |= new != this.get(value.into());
                this.0[value.index()] = new.map(|new| (rule, new));
            }
        }
        this
    }

    pub fn get(&self, operand: Operand) -> Option<Stride> {
        match operand {
            Operand::Value(value) => Some((*self.0.get(value.index())?)?.1),
            Operand::Int { .. } => Some(Stride::of_bits(Range::of(operand))),
            _ => Some(Stride::ANY),
        }
    }

    pub fn rule(&self, operand: Operand) -> Option<Rule> {
        Some((*self.0.get(operand.value()?.index())?)?.0)
    }

    /// Takes an address for its part with the longest step, and for a rest that may be shorter than that.
    pub fn window(&self, values: &Values, address: Operand, block: BlockId) -> Option<Window> {
        let (mut parts, mut pending) = (Vec::new(), vec![address]);
        while let Some(part) = pending.pop() {
            match self.rule(part) {
                Some(Rule::Sum(a, b, 1)) if parts.len() + pending.len() < MOST_PARTS => pending.extend([a, b]),
                _ => parts.push((self.get(part)?, values.in_depth(part, block))),
            }
        }
        let (Stride { step: period, rest, .. }, _) =
            parts.swap_remove((0..parts.len()).max_by_key(|&at| parts[at].0.step)?);
        parts.retain(|(stride, _)| stride.step == 0 || stride.step % period != 0 || stride.rest != 0);
        let [lowest, highest] =
            [parts.iter().map(|it| it.1.lowest as i64).sum::<i64>(), parts.iter().map(|it| it.1.highest as i64).sum()];
        (1..period).contains(&(highest - lowest)).then_some(Window {
            period,
            start: rest + lowest,
            span: highest - lowest,
        })
    }

    fn apply(&self, values: &Values, rule: Rule) -> Option<Stride> {
        match rule {
            Rule::Sum(a, b, sign) => {
                let (a, b) = (self.get(a)?, self.get(b)?);
                Some(Stride::new(gcd(a.step, b.step), a.rest + sign * b.rest, a.is_traced))
            }
            Rule::Product(a, factor) => {
                let a = self.get(a)?;
                let is_small = a.step.max(a.rest.abs()) <= 1 << 24;
                Some(if is_small { Stride::new((a.step * factor).abs(), a.rest * factor, true) } else { Stride::ANY })
            }
            Rule::Select(_, a, b) => Some(self.get(a)?.union(self.get(b)?)),
            Rule::Parameter(block, at) => {
                let brought = values.snapshot.brought(block, at).filter(|&(from, _)| values.is_reached(from));
                brought.filter_map(|(_, arg)| self.get(arg)).reduce(Stride::union)
            }
            Rule::Bits => None,
        }
    }
}

fn rule(values: &Values, inst: &Inst, block: BlockId) -> Option<Rule> {
    let range = |operand| values.at(operand, block);
    let rule = match (&inst.op, inst.args.as_slice()) {
        (Op::Copy, &[a]) => return Some(Rule::Sum(a, a.like(0), 1)),
        (Op::Select, &[test, a, b]) => return Some(Rule::Select(test, a, b)),
        (&Op::OFFSET, &[a, b]) => return Some(Rule::Sum(a, b, 1)),
        (Op::Or, &[a, b]) if range(a).ones & range(b).ones == 0 => return Some(Rule::Sum(a, b, 1)),
        (Op::Add | Op::Offset { .. }, &[a, b]) => Rule::Sum(a, b, 1),
        (Op::Sub, &[a, b]) => Rule::Sum(a, b, -1),
        (Op::Mul, &[a, b]) if b.bits() <= 32 => Rule::Product(a, b.signed_number()? as i64),
        (Op::Shift(Shift::Left), &[a, b]) => Rule::Product(a, 1 << b.number().filter(|&count| count < 15)?),
        _ => return None,
    };
    let ends = |operand, factor: i64| {
        let Range { lowest, highest, .. } = range(operand);
        let [a, b] = [lowest, highest].map(|end| end.saturating_mul(factor.into()));
        [a.min(b), a.max(b)]
    };
    let [lowest, highest] = match rule {
        Rule::Sum(a, b, sign) => [0, 1].map(|end| ends(a, 1)[end].saturating_add(ends(b, sign)[end])),
        Rule::Product(a, factor) => ends(a, factor),
        _ => return None,
    };
    let all = Range::full(inst.results[0].bits);
    (inst.promises.no_signed_wrap || all.lowest <= lowest && highest <= all.highest).then_some(rule)
}
