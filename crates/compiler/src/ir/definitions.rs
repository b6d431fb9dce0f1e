//! The instruction that computes each value.

use std::rc::Rc;

use super::{Function, Inst, Op, Operand};

#[derive(Clone, Default)]
pub struct Definitions(Vec<Option<Rc<Inst>>>);

impl Definitions {
    pub fn of(function: &Function) -> Self {
        let mut definitions = Self::default();
        function.insts().for_each(|inst| definitions.record(inst));
        definitions
    }

    pub fn record(&mut self, inst: &Inst) {
        let shared = Rc::new(inst.clone());
        for result in &inst.results {
            self.0.resize(self.0.len().max(result.index() + 1), None);
            self.0[result.index()] = Some(shared.clone());
        }
    }

    /// The instruction that has `operand` among its results.
    pub fn inst(&self, operand: Operand) -> Option<&Inst> {
        self.0.get(operand.value()?.index())?.as_deref()
    }

    /// The operation and arguments of the instruction whose only result is `operand`.
    pub fn get(&self, operand: Operand) -> Option<(&Op, &[Operand])> {
        self.inst(operand).filter(|inst| inst.results.len() == 1).map(|inst| (&inst.op, inst.args.as_slice()))
    }
}
