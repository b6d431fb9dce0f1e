//! Cycles per function.

use std::collections::{BTreeMap, HashMap};

use petri_machine::Machine;
use petri_session::listing::is_call;
use petri_session::{Audience, Program, Result, Symbol, Symbols};

/// Counts the cycles spent on the instruction at each address.
pub struct Profile {
    cycles: HashMap<u32, u64>,
    report: fn(&str),
}

impl Audience for Profile {
    fn follows_steps(&self) -> bool {
        true
    }

    fn stepped(&mut self, address: u32, cycles: u64) {
        *self.cycles.entry(address).or_default() += cycles;
    }

    fn finish(self: Box<Self>, _: u64, machine: &dyn Machine, program: &Program) -> Result<()> {
        (self.report)(self.table(machine, program).trim_end());
        Ok(())
    }
}

impl Profile {
    /// `report` gets the table when the run is over.
    pub fn new(report: fn(&str)) -> Self {
        Self { cycles: HashMap::new(), report }
    }

    /// Code without symbols is divided at the subroutines that were called.
    fn subroutines(&self, machine: &dyn Machine, program: &Program) -> Symbols {
        let calls = self.cycles.keys().map(|&address| machine.disassemble(address)).filter(is_call);
        Symbols::new(calls.filter_map(|call| call.target).map(|address| Symbol {
            name: format!("subroutine at {}", program.computer().address(address)),
            address,
            size: 0,
            is_data: false,
        }))
    }

    fn table(&self, machine: &dyn Machine, program: &Program) -> String {
        let subroutines = self.subroutines(machine, program);
        let mut functions = BTreeMap::<String, u64>::new();
        for (&address, cycles) in &self.cycles {
            let symbol = program.symbols.containing(address).or_else(|| subroutines.containing(address));
            let page = || format!("code from {}", program.computer().address(address & !0xff));
            *functions.entry(symbol.map_or_else(page, |symbol| symbol.name.clone())).or_default() += cycles;
        }
        let total: u64 = functions.values().sum();
        let mut rows: Vec<_> = functions.into_iter().collect();
        rows.sort_by_key(|&(_, cycles)| std::cmp::Reverse(cycles));
        let row = |(name, cycles): (String, u64)| {
            format!("{cycles:>12} {:>6.1}%  {name}\n", 100.0 * cycles as f64 / total.max(1) as f64)
        };
        format!("{:>12} {:>7}  function\n", "cycles", "share") + &rows.into_iter().map(row).collect::<String>()
    }
}
