//! Which variables, or which cells, hold something that is still needed.

use super::{BitSet, Code, Inst, Reg};
use crate::ir::BlockId;

pub struct Liveness {
    /// What is live at the start of each block.
    pub on_entry: Vec<BitSet>,
    number: fn(Reg) -> Option<usize>,
}

impl Liveness {
    pub fn of_variables(code: &Code) -> Self {
        Self::new(code, |reg| reg.variable)
    }

    pub fn of_cells(code: &Code) -> Self {
        Self::new(code, Reg::cell)
    }

    fn new(code: &Code, number: fn(Reg) -> Option<usize>) -> Self {
        let mut liveness = Self { on_entry: vec![BitSet::default(); code.blocks.len()], number };
        let (cfg, _) = code.graph();
        let mut stale = vec![true; code.blocks.len()];
        while cfg.order.iter().any(|&id| stale[id]) {
            for &id in cfg.order.iter().rev() {
                if !std::mem::take(&mut stale[id]) {
                    continue;
                }
                let live = liveness.walk(code, id, |_, _, _| {});
                if live != liveness.on_entry[id] {
                    liveness.on_entry[id] = live;
                    cfg.predecessors[id].iter().for_each(|&from| stale[from] = true);
                }
            }
        }
        liveness
    }

    /// What is live at the end of a block.
    pub fn on_exit(&self, code: &Code, id: BlockId) -> BitSet {
        let mut live = BitSet::default();
        code.blocks[id].successors.iter().for_each(|&next| live.union(&self.on_entry[next]));
        live
    }

    /// Goes backwards through a block, and shows `visit` each instruction with its position and what is live after it.
    pub fn walk(&self, code: &Code, id: BlockId, mut visit: impl FnMut(usize, &Inst, &BitSet)) -> BitSet {
        let mut live = self.on_exit(code, id);
        for (position, inst) in code.blocks[id].insts.iter().enumerate().rev() {
            visit(position, inst, &live);
            inst.definitions().filter_map(self.number).for_each(|number| live.remove(number));
            live.extend(inst.uses().filter_map(self.number));
        }
        live
    }

    /// What is live after each instruction of a block.
    pub fn after_each(&self, code: &Code, id: BlockId) -> Vec<BitSet> {
        let mut sets = Vec::new();
        self.walk(code, id, |_, _, live| sets.push(live.clone()));
        sets.reverse();
        sets
    }
}
