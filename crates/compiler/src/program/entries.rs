//! How code that is not Rust's gets into Rust: by name from assembly, or through a pointer.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use petri_assembler::Name;

use super::Whole;
use super::assembly::{Control, Reached, is_vector};
use crate::Target;
use crate::ir::{Function, Inst, Op, Operand, Symbol, join};

/// How many bytes of arguments or of results 6502 assembly can pass: A, X and Y.
pub const IN_REGISTERS: usize = 3;

#[derive(Default)]
pub struct Entries {
    /// The functions that each label which Rust names can come to call.
    pub callbacks: BTreeMap<Symbol, Vec<Symbol>>,
    /// Those of them that it comes to by name.
    pub direct: BTreeMap<Symbol, BTreeSet<Symbol>>,
    /// The callbacks of a call through a pointer, which may lead to such a label or into ROM.
    pub behind_pointers: Vec<Symbol>,
    /// The functions whose address assembly, ROM or the CPU may get, and call at any time.
    pub exposed: Vec<Symbol>,
    /// How many interrupts can be in each function that assembly names at one time.
    pub interrupts: BTreeMap<Symbol, usize>,
}

impl Entries {
    pub fn of(whole: &Whole) -> Self {
        let (symbols, blocks) = (&whole.module.symbols, whole.assembly.iter().map(|&block| &whole.blocks[block]));
        let control = Control::of(&blocks.filter(|block| !block.is_runtime).collect::<Vec<_>>());
        let name = |symbol: Symbol| Name::from(symbols.name(symbol));
        let is_label = |symbol: &Symbol| !whole.module.defines(*symbol) && control.defines(symbols.name(*symbol));
        let taken: BTreeSet<Name> = whole.taken_symbols().into_iter().filter(is_label).map(name).collect();

        let is_exposed = control.calls_pointers
            || taken.iter().any(|label| control.is_near_jump(label))
            || whole.functions().any(|(_, function)| function.insts().any(|inst| may_set_vector(whole, inst)));
        let can_be_called = |function: &Function| match whole.target {
            // TOS calls what it finds in its vectors, which takes no arguments.
            Target::St => is_exposed || function.signature.params.is_empty(),
            Target::C64 => is_exposed && fits_registers(function),
        };
        let mut exposed = whole.address_taken.clone();
        exposed.retain(|function| can_be_called(&whole.module.functions[function]));

        let functions = |reached: &Reached| -> BTreeSet<Symbol> {
            let named = reached.outside.iter().filter_map(|name| symbols.find(name));
            named.filter(|symbol| whole.module.functions.contains_key(symbol)).collect()
        };
        let entries: BTreeSet<&Name> = control
            .entries
            .iter()
            .chain(taken.iter().filter(|label| control.instruction_at(label).is_some()))
            .collect();
        let mut anywhere = functions(&control.reach(entries.iter().copied()));
        anywhere.extend(exposed.iter().filter(|_| is_exposed));

        let mut this = Self { behind_pointers: anywhere.iter().copied().collect(), exposed, ..Self::default() };
        let named: HashSet<Symbol> = whole.functions().flat_map(|(_, function)| function.symbols()).collect();
        for label in named.into_iter().filter(is_label) {
            let reached = control.reach([&name(label)]);
            let mut callbacks = functions(&reached);
            this.direct.insert(label, callbacks.clone());
            callbacks.extend(anywhere.iter().filter(|_| reached.anywhere));
            this.callbacks.insert(label, callbacks.into_iter().collect());
        }
        for function in entries.iter().flat_map(|&entry| functions(&control.reach([entry]))) {
            let count = this.interrupts.entry(function).or_default();
            *count = if control.has_nmi { *count + 1 } else { 1 };
        }
        this
    }

    /// Whether any assembly in use can come to call a function.
    pub fn is_called(&self, function: Symbol) -> bool {
        self.interrupts.contains_key(&function) || self.callbacks.values().any(|called| called.contains(&function))
    }
}

pub fn fits_registers(function: &Function) -> bool {
    let bytes = |widths: &[u8]| widths.iter().map(|&bits| usize::from(bits / 8)).sum::<usize>();
    bytes(&function.signature.params).max(bytes(&function.signature.results)) <= IN_REGISTERS
}

/// Whether a store on the C64 may put the address of a Rust function into one of the system's vectors.
fn may_set_vector(whole: &Whole, inst: &Inst) -> bool {
    let (Target::C64, Op::Store(_), &[value, low, high, index]) = (whole.target, &inst.op, inst.args.as_slice()) else {
        return false;
    };
    let address = join(&[low, high]).map(|(base, _)| base + index.number().unwrap_or(0));
    let may_be_function = matches!(value, Operand::Value(_))
        || value.symbol().is_some_and(|symbol| whole.module.functions.contains_key(&symbol));
    may_be_function && address.is_some_and(|address| is_vector(address as i64))
}
