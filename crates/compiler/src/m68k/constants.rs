//! Offers allocation a variable for each constant that costs extra words in a loop.

use std::collections::HashMap;

use crate::codegen::{Arg, BitSet, Code, Inst, Op, Variable};
use crate::ir::{BlockId, Operand};

/// How often a constant must be used for each time that its register is loaded. Two uses only pay for the load.
const MIN_USES: f32 = 2.5;

pub fn hoist(code: &mut Code) {
    let (cfg, loops) = code.graph();
    let preheader = |id: BlockId| loops.around(id).take(2).filter_map(|index| loops.preheader(&cfg, index)).last();
    let in_loops: Vec<(BlockId, BlockId)> = cfg.order.iter().filter_map(|&id| Some((id, preheader(id)?))).collect();
    let memories = code.insts().flat_map(Inst::args).filter_map(Arg::memory);
    let pointers: BitSet = memories.filter_map(|memory| memory.base.first()?.variable()).collect();
    let mut uses: HashMap<(BlockId, Operand), f32> = HashMap::new();
    for &(id, preheader) in &in_loops {
        let frequency = code.blocks[id].frequency;
        visit_slow(&mut code.blocks[id].insts, &pointers, |constant, _| {
            *uses.entry((preheader, constant)).or_default() += frequency
        });
    }
    uses.retain(|&(preheader, _), &mut uses| uses > MIN_USES * code.blocks[preheader].frequency.max(0.5));
    let mut hoisted: HashMap<(BlockId, Operand), Arg> = HashMap::new();
    for (id, preheader) in in_loops {
        let mut insts = std::mem::take(&mut code.blocks[id].insts);
        visit_slow(&mut insts, &pointers, |constant, arg| {
            if uses.contains_key(&(preheader, constant)) {
                *arg = hoisted.entry((preheader, constant)).or_insert_with(|| load(code, preheader, constant)).clone();
            }
        });
        code.blocks[id].insts = insts;
    }
}

fn load(code: &mut Code, block: BlockId, constant: Operand) -> Arg {
    let variable = code.add_variable(Variable {
        bits: constant.bits(),
        constant: Some(constant),
        stands_for: Some(constant),
        ..Variable::default()
    });
    code.blocks[block].append(Inst::new(
        Op::Move,
        constant.bits(),
        vec![Arg::Constant(constant)],
        vec![variable.clone()],
    ));
    variable
}

/// Shows `visit` each constant that would be quicker in a register, and its place.
fn visit_slow(insts: &mut [Inst], pointers: &BitSet, mut visit: impl FnMut(Operand, &mut Arg)) {
    let mut offer = |arg: &mut Arg| {
        if let Arg::Constant(constant) = *arg {
            visit(constant, arg);
        }
    };
    for inst in insts {
        let slow = slow_source(inst, pointers);
        for (position, arg) in inst.args_mut().enumerate() {
            match arg {
                Arg::Memory(memory) => memory.base.iter_mut().for_each(&mut offer),
                _ if slow == Some(position) => offer(arg),
                _ => {}
            }
        }
    }
}

/// The source that is a constant without a quick form.
fn slow_source(inst: &Inst, pointers: &BitSet) -> Option<usize> {
    let position = inst
        .sources
        .iter()
        .position(|source| matches!(source, Arg::Constant(constant) if !matches!(constant, Operand::Undefined(_))))?;
    let number = if let Arg::Constant(constant) = inst.sources[position] { constant.signed_number() } else { None };
    let moves_pointer = inst.sources[0].variable().is_some_and(|variable| pointers.contains(variable));
    let slow = match inst.op {
        // `lea` is as quick, and the step may yet vanish into `(An)+`.
        Op::Add(_) if moves_pointer && matches!(number, Some(-0x8000..0x8000)) => false,
        Op::Move => inst.stores(),
        Op::Add(_) | Op::Sub(_) => position == 0 && number != Some(0) || number.is_none_or(|number| number.abs() > 8),
        Op::Branch { .. } => !matches!(number, Some(0 | -1)),
        Op::Xor => number != Some(-1),
        Op::And | Op::Or | Op::AddWord | Op::MulWide { .. } | Op::DivNarrow { .. } => true,
        _ => false,
    };
    slow.then_some(position)
}
