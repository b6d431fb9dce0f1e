//! The IR as text, for `--emit ir` and for messages.

use std::fmt::{self, Display, Formatter};

use super::{Address, Base, Edge, Exit, Function, Inst, Op, Operand, Value};

fn list<T: Display>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "v{}.{}", self.index(), self.bits)
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Value(value) => write!(f, "{value}"),
            Self::Int { number, .. } => write!(f, "{number}"),
            Self::Undefined(_) => f.write_str("undefined"),
            Self::Address(Address { base, offset, shift, .. }) => {
                match base {
                    Base::Symbol(symbol) => write!(f, "{symbol:?}{offset:+}")?,
                    Base::Slot(slot) => write!(f, "slot{slot}{offset:+}")?,
                }
                if shift > 0 { write!(f, ">>{shift}") } else { Ok(()) }
            }
        }
    }
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", list(&self.results))?;
        }
        match &self.op {
            Op::Call { .. } => f.write_str("Call")?,
            Op::Load(access) => f.write_str(if access.volatile { "VolatileLoad" } else { "Load" })?,
            Op::Store(access) => f.write_str(if access.volatile { "VolatileStore" } else { "Store" })?,
            op => write!(f, "{op:?}")?,
        }
        write!(f, " {}", list(&self.args))
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "b{}({})", self.to, list(&self.args))
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, slot) in self.slots.iter().enumerate() {
            writeln!(f, "  slot{index}: {} bytes, aligned to {}", slot.size, slot.align)?;
        }
        for (id, block) in self.blocks.iter().enumerate() {
            writeln!(f, "  b{id}({}):", list(&block.params))?;
            block.insts.iter().try_for_each(|inst| writeln!(f, "    {inst}"))?;
            let kind = match &block.exit {
                Exit::Jump(_) => "Jump".into(),
                Exit::Branch { condition, .. } => format!("Branch {condition:?}"),
                Exit::Switch { cases, .. } => format!("Switch {cases:?}"),
                Exit::Table { .. } => "Table".into(),
                Exit::Return(_) => "Return".into(),
                Exit::Unreachable => "Unreachable".into(),
            };
            let line = format!("{kind} {} {}", list(block.exit.args()), list(block.exit.edges()));
            writeln!(f, "    {}", line.trim_end())?;
        }
        Ok(())
    }
}
