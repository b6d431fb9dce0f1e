//! Where the high bytes of a sum only take the carry, and stay where they are, `inc` and `dec` can skip most of them.

use crate::codegen::{Arg, Code, Inst, Op};

pub fn form(code: &mut Code) {
    for block in &mut code.blocks {
        for last in (0..block.insts.len()).rev() {
            let Some(link) = block.insts.get(last).filter(|link| link.carry().takes && !link.carry().gives) else {
                continue;
            };
            let step = match (&link.op, in_place_addend(link)) {
                (Op::Add(_), Some(0)) => 1,
                (Op::Add(_), Some(0xff)) | (Op::Sub(_), Some(0)) => -1,
                _ => continue,
            };
            let passes_on = |at: &usize| {
                step == 1 && block.insts[*at].carry().takes && in_place_addend(&block.insts[*at]) == Some(0)
            };
            let mut first = (0..last).rev().take_while(passes_on).last().unwrap_or(last);
            let lowest = &block.insts[first - 1];
            let counts = matches!(lowest.op, Op::Add(carry) if carry.gives && !carry.takes)
                && in_place_addend(lowest) == Some(step as u8);
            first -= usize::from(counts);
            let bytes: Vec<Arg> = block.insts[first..=last].iter().map(|link| link.targets[0].clone()).collect();
            let ripple = Inst::new(Op::Ripple { step, from_carry: !counts }, 8, bytes.clone(), bytes);
            block.insts.splice(
                first..=last,
                [Inst { place: block.insts[first].place, homes: block.insts[first].homes.clone(), ..ripple }],
            );
        }
    }
}

/// The constant that an instruction adds to, or takes from, a byte with a fixed address.
fn in_place_addend(inst: &Inst) -> Option<u8> {
    let ([byte, constant], [target]) = (inst.sources.as_slice(), inst.targets.as_slice()) else { return None };
    let fixed = target.memory().is_none_or(|memory| memory.base.is_empty() && memory.index.is_none());
    constant
        .number()
        .filter(|_| matches!(inst.op, Op::Add(_) | Op::Sub(_)) && fixed && byte.is_same_place(target))
        .map(|number| number as u8)
}
