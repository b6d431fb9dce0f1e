//! Splits the lives of variables that have got no register, so that a loop can have them in one.

use std::collections::BTreeMap;

use super::{Arg, BitSet, Code, Inst, Op, Variable};

/// How often a loop must use a variable for each time that it is entered. One use only pays for the copy.
const MIN_USES: f32 = 1.5;

/// `code` has no locations yet. Returns whether any of the variables is in a loop.
pub fn split_at_loops(code: &mut Code, variables: &BitSet) -> bool {
    let ((cfg, loops), mut has_changed) = (code.graph(), false);
    let chosen = |arg: &Arg| arg.variable().filter(|&it| variables.contains(it));
    for (index, this) in loops.all.iter().enumerate().filter(|it| loops.is_innermost(it.0)) {
        let (mut defined, mut uses) = (BitSet::default(), BTreeMap::<usize, f32>::new());
        for block in this.blocks.iter().map(|&id| &code.blocks[id]) {
            defined.extend(block.insts.iter().flat_map(|inst| &inst.targets).filter_map(chosen));
            let used = block.insts.iter().flat_map(Inst::uses).filter_map(|reg| chosen(&Arg::Reg(reg)));
            used.for_each(|variable| *uses.entry(variable).or_default() += block.frequency);
        }
        defined.iter().for_each(|variable| code.variables[variable].own_loop = Some(index));
        has_changed |= !uses.is_empty();
        let Some(preheader) = loops.preheader(&cfg, index) else { continue };
        uses.retain(|&variable, &mut uses| {
            !defined.contains(variable) && uses > MIN_USES * code.blocks[preheader].frequency
        });
        let mut copies = BTreeMap::new();
        for original in uses.into_keys() {
            let twin = Variable { own_loop: Some(index), ..code.variables[original].clone() };
            let (bits, copy) = (twin.bits, code.add_variable(twin));
            code.blocks[preheader].append(Inst::new(
                Op::Move,
                bits,
                vec![Arg::Reg(super::Reg::of(original))],
                vec![copy.clone()],
            ));
            copies.insert(original, copy);
        }
        for &id in &this.blocks {
            for arg in code.blocks[id].insts.iter_mut().flat_map(Inst::args_mut) {
                arg.visit_leaves(&mut |leaf| {
                    if let Some(copy) = leaf.variable().and_then(|it| copies.get(&it)) {
                        *leaf = copy.clone();
                    }
                });
            }
        }
    }
    has_changed
}
