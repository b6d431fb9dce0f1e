//! Checks the rules of the IR: widths agree, and each value is defined once, before its uses.

use super::{Address, Base, Exit, Function, Inst, Op, Operand, Value};
use crate::analysis::Cfg;

pub fn verify(function: &Function) -> Result<(), String> {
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
            _ if !matches!(operand.bits(), 8 | 16 | 32 | 64 | 128) => Err(format!("{operand} has an odd width")),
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
            define(&mut defined, &inst.results)?;
        }
        block.exit.operands().try_for_each(|operand| check(&defined, operand))?;
        if matches!(&block.exit, Exit::Branch { args, .. } if args.iter().any(|arg| arg.bits() != args[0].bits())) {
            return Err(format!("block {id} compares different widths"));
        }
    }
    Ok(())
}

fn widths_agree(inst: &Inst) -> bool {
    let args: Vec<u8> = inst.args.iter().map(|arg| arg.bits()).collect();
    let results: Vec<u8> = inst.results.iter().map(|result| result.bits).collect();
    match (&inst.op, args.as_slice(), results.as_slice()) {
        (Op::Copy, [a], [result]) => a == result,
        (Op::Add | Op::Sub, _, [_, ..]) => args == results.repeat(2),
        (Op::Mul | Op::Div { .. } | Op::Rem { .. } | Op::And | Op::Or | Op::Xor, [a, b], [result]) => {
            a == result && b == result
        }
        (Op::MulWide { .. } | Op::Join, [a, b], [result]) => a == b && *a == result / 2,
        (Op::DivNarrow { .. }, [a, b], [result]) => a == result && *b == result / 2,
        (Op::Shift(_), [value @ .., 8], [_, ..]) => value == results,
        (Op::ZeroExtend | Op::SignExtend, [a], [result]) => a < result,
        (Op::Truncate, [a], [result]) => a > result,
        (Op::Compare(_), [a, b], [8]) => a == b,
        (Op::Select, [8, a, b], [result]) => a == result && b == result,
        (Op::Load(_) | Op::LookUp, [_, ..], [_]) | (Op::Store(_), [_, _, ..], []) | (Op::Call { .. }, [_, ..], _) => {
            true
        }
        (Op::Barrier, _, []) => true,
        _ => false,
    }
}
