//! Where both arms of a branch only set the same register, one of them can be done before the test, which saves a jump.

use super::{Arg, Code, Liveness, Op};

pub fn flatten_diamonds(code: &mut Code) {
    let (liveness, (cfg, _)) = (Liveness::of_cells(code), code.graph());
    for &id in &cfg.order {
        let &[first, second] = code.blocks[id].successors.as_slice() else { continue };
        let is_arm = |arm: usize| cfg.predecessors[arm].len() == 1 && code.blocks[arm].successors.len() == 1;
        if !is_arm(first) || !is_arm(second) || code.blocks[first].successors != code.blocks[second].successors {
            continue;
        }
        let test = &code.blocks[id].insts[code.blocks[id].insts.len() - 1];
        let can_go_first = |&(arm, other): &(usize, usize)| {
            let [step, _jump] = code.blocks[arm].insts.as_slice() else { return false };
            let is_free =
                |cell| !liveness.on_entry[other].contains(cell) && test.uses().all(|reg| reg.cell() != Some(cell));
            step.op == Op::Move
                && !matches!(step.sources[0], Arg::Memory(_))
                && step.targets[0].cell().is_some_and(is_free)
        };
        if let Some((arm, _)) =
            [(first, second), (second, first)].into_iter().find(can_go_first).filter(|_| !test.carry().takes)
        {
            let step = code.blocks[arm].insts.remove(0);
            code.blocks[id].append(step);
        }
    }
    code.tidy();
}
