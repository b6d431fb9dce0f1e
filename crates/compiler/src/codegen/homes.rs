//! Where the values are that the source's variables have become. This does not affect the code.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Code, Inst, Liveness, Location};
use crate::ir::Locals;

/// Variables with their locations: before an instruction, and while a call is under way.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    pub before: Rc<[(usize, Location)]>,
    pub during: Rc<[(usize, Location)]>,
}

/// Needs the variables to have their locations, and parallel moves to be whole.
pub fn note_homes(code: &mut Code, locals: &Locals) {
    if locals.values.is_empty() {
        return;
    }
    let regs = code.insts().flat_map(Inst::definitions).filter_map(|reg| Some((reg.variable?, reg.at)));
    let locations: HashMap<usize, Location> =
        regs.filter(|&(variable, _)| !code.variables[variable].is_partial).collect();
    let liveness = Liveness::of_variables(code);
    for id in 0..code.blocks.len() {
        let live = [vec![liveness.on_entry[id].clone()], liveness.after_each(code, id)].concat();
        for (inst, live) in code.blocks[id].insts.iter_mut().zip(live.windows(2)) {
            let limbs = locals
                .at(inst.place)
                .iter()
                .filter_map(|binding| binding.value)
                .flat_map(|value| &locals.values[value]);
            let variables = limbs.filter_map(|limb| limb.operand.value()).map(|value| value.index());
            let before: Vec<_> = variables
                .filter(|&it| live[0].contains(it))
                .filter_map(|it| Some((it, *locations.get(&it)?)))
                .collect();
            let is_kept =
                |home: &&(usize, Location)| inst.call().is_some_and(|call| !call.reenters) && live[1].contains(home.0);
            inst.homes = Homes { during: before.iter().filter(is_kept).copied().collect(), before: before.into() };
        }
    }
}
