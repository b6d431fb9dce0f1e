//! Checks the rules of the IR. At every stage, widths agree and each value is defined once, before its uses.

use super::{Address, Base, Block, Exit, Form, Function, Inst, Op, Operand, Value};
use crate::analysis::Cfg;

/// How far a function has come, and so what it may have in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Nothing of any CPU's: no limbs, and each address whole.
    TargetFree,
    /// Anything of the stages before and after.
    Lowering,
    /// Only what selection takes: nothing wider than a register, no word that may be at an odd address, and no
    /// operation that needs a branch or a call.
    Lowered { register_bits: u8 },
}

pub fn verify(function: &Function, stage: Stage) -> Result<(), String> {
    for edge in function.blocks.iter().flat_map(|block| block.exit.edges()) {
        let target = function.blocks.get(edge.to).filter(|_| edge.to != 0).ok_or("an edge leads to no block")?;
        if !target.params.iter().map(|param| param.bits).eq(edge.args.iter().map(|arg| arg.bits())) {
            return Err(format!("the arguments for block {} do not match its parameters", edge.to));
        }
    }
    let cfg = Cfg::of(function);
    let mut defined = function.values.table(None);
    for &id in &cfg.order {
        let block = &function.blocks[id];
        let define = |defined: &mut Vec<Option<usize>>, values: &[Value]| {
            let again = values.iter().find(|value| defined[value.index()].replace(id).is_some());
            again.map_or(Ok(()), |value| Err(format!("{value} is defined twice")))
        };
        let check = |defined: &Vec<Option<usize>>, operand: &Operand| match *operand {
            _ if !stage.has_width(operand.bits()) => {
                Err(format!("block {id} has an operand of {} bits", operand.bits()))
            }
            Operand::Value(value) if !defined[value.index()].is_some_and(|home| cfg.dominates(home, id)) => {
                Err(format!("{value} is used in block {id} before it is defined"))
            }
            Operand::Address(Address { base: Base::Slot(slot), .. }) if slot >= function.slots.len() => {
                Err(format!("there is no slot {slot}"))
            }
            _ => Ok(()),
        };
        define(&mut defined, &block.params)?;
        for inst in &block.insts {
            inst.args.iter().try_for_each(|arg| check(&defined, arg))?;
            if !widths_agree(inst) {
                return Err(format!("the widths of `{inst}` do not agree"));
            }
            if inst.results.len() > 1 && inst.promises != Default::default() {
                return Err(format!("`{inst}` makes a promise about limbs"));
            }
            if !stage.has(inst) {
                return Err(format!("`{inst}` does not belong to the stage {stage:?}"));
            }
            define(&mut defined, &inst.results)?;
        }
        block.exit.operands().try_for_each(|operand| check(&defined, operand))?;
        if !stage.has_exit(block, function) {
            return Err(format!("the exit of block {id} is malformed, or does not belong to the stage {stage:?}"));
        }
    }
    Ok(())
}

impl Stage {
    fn has_width(self, bits: u8) -> bool {
        let widest = if let Self::Lowered { register_bits } = self { register_bits } else { 128 };
        bits.is_power_of_two() && (8..=widest).contains(&bits)
    }

    fn has(self, inst: &Inst) -> bool {
        use Op::*;
        let is_whole = inst.op.access().map(|access| access.form == Form::Whole);
        match (self, &inst.op) {
            (Self::Lowering, _) | (_, Call { .. } | Barrier) => true,
            (Self::TargetFree, op) => {
                is_whole != Some(false)
                    && inst.results.len() <= 1
                    && !matches!(op, LookUp | MulWide { .. } | DivNarrow { .. })
            }
            (_, Offset { .. } | Panic(_) | ToPointer | Mul | Div { .. } | Rem { .. } | Compare(_) | Select) => false,
            (_, Load(access) | Store(access)) if access.align == 1 => {
                is_whole != Some(true) && inst.results.first().map_or_else(|| inst.args[0].bits(), |it| it.bits) == 8
            }
            _ => is_whole != Some(true),
        }
    }

    fn has_exit(self, block: &Block, function: &Function) -> bool {
        let total = |widths: &mut dyn Iterator<Item = u8>| widths.map(u32::from).sum::<u32>();
        match &block.exit {
            Exit::Branch { args, .. } => {
                let is_paired = args.len() == 2 || self != Self::TargetFree && args.len() % 2 == 0;
                is_paired && args.iter().all(|arg| arg.bits() == args[0].bits())
            }
            Exit::Switch { cases, edges, .. } => self == Self::TargetFree && edges.len() == cases.len() + 1,
            Exit::Table { index, .. } => index.bits() == 8,
            Exit::Return(args) => {
                total(&mut args.iter().map(|arg| arg.bits())) == total(&mut function.signature.results.iter().copied())
            }
            Exit::Jump(_) | Exit::Unreachable => true,
        }
    }
}

fn widths_agree(inst: &Inst) -> bool {
    let args: Vec<u8> = inst.args.iter().map(|arg| arg.bits()).collect();
    let results: Vec<u8> = inst.results.iter().map(|result| result.bits).collect();
    match (&inst.op, args.as_slice(), results.as_slice()) {
        (Op::Copy | Op::ToPointer, [a], [result]) => a == result,
        (Op::Add | Op::Sub, _, [_, ..]) => args == results.repeat(2),
        (
            Op::Offset { .. } | Op::Mul | Op::Div { .. } | Op::Rem { .. } | Op::And | Op::Or | Op::Xor,
            [a, b],
            [result],
        ) => a == result && b == result,
        (Op::MulWide { .. } | Op::Join, [a, b], [result]) => a == b && *a == result / 2,
        (Op::DivNarrow { .. }, [a, b], [result]) => a == result && *b == result / 2,
        (Op::Shift(_), [value @ .., 8], [_, ..]) => value == results,
        (Op::ZeroExtend | Op::SignExtend, [a], [result]) => a < result,
        (Op::Truncate, [a], [result]) => a > result,
        (Op::Compare(_), [a, b], [8]) => a == b,
        (Op::Select, [8, a, b], [result]) => a == result && b == result,
        (Op::Load(access), address, [_]) | (Op::Store(access), [_, address @ ..], []) => {
            is_in_form(address, access.form)
        }
        (Op::LookUp, address, [8]) => is_in_form(address, Form::Indexed),
        (Op::MemCopy { .. }, [to, from, size], []) => to == from && to == size,
        (Op::MemFill(_), [to, 8, size], []) => to == size,
        (Op::Call { .. }, [_, ..], _) => true,
        (Op::Barrier | Op::Panic(_), _, []) => true,
        _ => false,
    }
}

fn is_in_form(widths: &[u8], form: Form) -> bool {
    match form {
        Form::Whole => widths.len() == 1,
        Form::Indexed => matches!(widths, [16, 8] | [8, 8, 8]),
        Form::Displaced => matches!(widths, [32] | [32, 32] | [32, 32, 16 | 32]),
        Form::Exact => matches!(widths, [16] | [8, 8]),
    }
}
