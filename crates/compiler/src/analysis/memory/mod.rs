//! What the whole program does with memory: which objects each parameter and result may point into, which objects
//! escape, and what each function reads and writes.
//!
//! An *object* is a static, a function, or a function's slot. Addresses are followed through values, arguments and
//! results, but not through memory: one that is stored, or given to code that we cannot see, has *escaped*, and a word
//! that is loaded may be any of those. This is worked out once, before the passes. They keep it true, since they store
//! no new addresses. [`Pointers`] answers for one function as it is now.

pub(super) mod origins;
mod pointers;
mod roots;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use origins::is_vector;
pub use pointers::{Pointers, Span};

use crate::bit_set::BitSet;
use crate::ir::{Base, Exit, Function, Module, Op, Symbol, Value};
use origins::{FORGED, LOADED, NEAR_VECTOR, Origins};

/// A slot comes with its function.
pub type Object = (Base, Option<Symbol>);

#[derive(Default)]
pub struct Memory {
    numbers: HashMap<Object, usize>,
    statics: BitSet,
    constants: BitSet,
    summaries: HashMap<Symbol, Summary>,
    escaped: Origins,
    /// The objects whose address is compared or computed with.
    inspected: BitSet,
    /// What the functions read that may run at any time.
    watched: BitSet,
    /// What may be stored into one of the system's vectors, and what may be if a forged pointer escapes.
    vectored: [Origins; 2],
    has_forged_access: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Summary {
    params: HashMap<Value, Origins>,
    results: Origins,
    reads: Origins,
    writes: Origins,
}

impl Memory {
    /// `used` has the functions and statics in use, `named` those that assembly names, and `handlers` the functions
    /// that may run at any time.
    pub fn of(module: &Module, used: &[Symbol], named: &[Symbol], handlers: &[Symbol]) -> Self {
        let mut this = Self::default();
        let functions: Vec<(Symbol, &Function)> =
            used.iter().filter_map(|symbol| Some((*symbol, module.functions.get(symbol)?))).collect();
        let slots =
            functions.iter().flat_map(|&(owner, it)| (0..it.slots.len()).map(move |at| (Base::Slot(at), Some(owner))));
        this.numbers = used.iter().map(|&symbol| (Base::Symbol(symbol), None)).chain(slots).zip(0..).collect();
        this.summaries = functions.iter().map(|&(symbol, _)| (symbol, Summary::default())).collect();
        for (number, data) in used.iter().enumerate().filter_map(|(at, it)| Some((at, module.statics.get(it)?))) {
            if data.constant { &mut this.constants } else { &mut this.statics }.insert(number);
        }

        // Lowering may yet call any function of the runtime's that is not in use now, and all that this names.
        let mut pending: Vec<Symbol> = module.symbols.public().map(|(_, symbol)| symbol).collect();
        let mut outside: HashSet<Symbol> = HashSet::new();
        while let Some(symbol) = pending.pop() {
            let code = module.functions.get(&symbol).filter(|_| !this.summaries.contains_key(&symbol));
            let data = module.statics.get(&symbol).into_iter().flat_map(|data| &data.relocations);
            let named = code.into_iter().flat_map(Function::symbols).chain(data.map(|pointer| pointer.target));
            pending.extend(named.filter(|&it| outside.insert(it)));
        }
        let in_use = used.iter().filter_map(|symbol| module.statics.get(symbol));
        outside.extend(in_use.flat_map(|data| &data.relocations).map(|pointer| pointer.target));
        outside.extend(named.iter().chain(module.sections.keys()));
        this.escaped.objects = outside.iter().filter_map(|&symbol| this.number_of(symbol)).collect();
        outside.extend(module.symbols.public().map(|(_, symbol)| symbol).chain(handlers.iter().copied()));

        let mut callers: HashMap<Symbol, Vec<usize>> = HashMap::new();
        for (position, (_, function)) in functions.iter().enumerate() {
            function
                .insts()
                .filter_map(|inst| inst.direct_callee())
                .for_each(|it| callers.entry(it).or_default().push(position));
        }
        let positions: HashMap<Symbol, usize> = functions.iter().map(|function| function.0).zip(0..).collect();
        // In rounds, so that a function with many callees is not gone through again after each.
        let (mut pending, mut next): (BTreeSet<usize>, _) = ((0..functions.len()).collect(), 0);
        while let Some(&position) = pending.range(next..).next().or(pending.first()) {
            let (symbol, function) = functions[position];
            (_, next) = (pending.remove(&position), position + 1);
            let before = this.summaries[&symbol].clone();
            let changed = this.learn(module, symbol, function, outside.contains(&symbol));
            pending.extend(changed.iter().map(|callee| positions[callee]));
            pending.extend(callers.get(&symbol).into_iter().flatten().filter(|_| this.summaries[&symbol] != before));
        }

        // A pointer can be forged from what comparing an address has found out.
        if this.has_forged_access || this.escaped.has(FORGED) {
            this.escaped.objects.union(&this.inspected);
        }
        handlers.iter().for_each(|handler| this.watched.union(&this.summaries[handler].reads.objects));
        this
    }

    /// Each object with its number, and whether it has escaped.
    pub(super) fn objects(&self) -> impl Iterator<Item = (Object, usize, bool)> {
        self.numbers.iter().map(|(&object, &number)| (object, number, self.escaped.objects.contains(number)))
    }

    fn number_of(&self, symbol: Symbol) -> Option<usize> {
        self.numbers.get(&(Base::Symbol(symbol), None)).copied()
    }

    /// Goes through one function. Returns the functions whose parameters have learnt something.
    fn learn(&mut self, module: &Module, symbol: Symbol, function: &Function, is_open: bool) -> Vec<Symbol> {
        let (mut summary, mut passed) = (self.summaries[&symbol].clone(), Vec::new());
        if is_open {
            function.blocks[0]
                .params
                .iter()
                .for_each(|&param| summary.params.entry(param).or_default().marks |= LOADED);
            self.summaries.insert(symbol, summary.clone());
        }
        let pointers = Pointers::of(function, symbol, module, self);
        let (mut escaped, mut inspected, mut vectored) = <(Origins, Origins, [Origins; 2])>::default();
        for inst in function.insts() {
            summary.reads.add(&pointers.reads(inst));
            summary.writes.add(&pointers.writes(inst));
            let callee = inst.direct_callee().filter(|callee| self.summaries.contains_key(callee));
            match (&inst.op, inst.args.as_slice()) {
                (Op::Store(access), &[value, address]) => {
                    let (mut value, address) = (pointers.origins(value), pointers.origins(address));
                    escaped.add(&value);
                    if inst.args[0].bits() < inst.args[1].bits() || !address.has(NEAR_VECTOR | LOADED) {
                        value.marks &= !LOADED;
                    }
                    if address.has(FORGED | LOADED) {
                        vectored[usize::from(!address.has(FORGED) && !access.volatile)].add(&value);
                    }
                }
                (Op::MemCopy { .. }, &[to, ..]) if pointers.origins(to).has(NEAR_VECTOR) => vectored[0].marks |= LOADED,
                (Op::Call { .. }, [_, args @ ..])
                    if let Some(callee) =
                        callee.filter(|it| inst.callee_with(&module.functions[it].signature).is_some()) =>
                {
                    let params = module.functions[&callee].blocks[0].params.iter();
                    passed.extend(params.zip(args).map(|(&param, &arg)| (callee, param, pointers.origins(arg))));
                }
                (Op::Call { .. } | Op::Barrier | Op::Panic(_) | Op::MemFill(_), args) => {
                    let is_call = matches!(inst.op, Op::Call { .. });
                    let given = if matches!(inst.op, Op::Barrier | Op::Panic(_)) {
                        args
                    } else if is_call {
                        &args[1..]
                    } else {
                        &args[1..2]
                    };
                    given.iter().for_each(|&arg| _ = escaped.add(&pointers.origins(arg)));
                    let params = callee
                        .iter()
                        .flat_map(|&it| module.functions[&it].blocks[0].params.iter().map(move |&param| (it, param)));
                    passed.extend(params.map(|(callee, param)| (callee, param, Origins::marked(LOADED))));
                }
                (Op::Copy | Op::Offset { .. } | Op::Select | Op::Load(_) | Op::MemCopy { .. }, _) => {}
                (Op::Compare(_), &[a, b]) if b.is_zero() || pointers.roots.are_same(a, b) => {}
                (Op::Sub, &[a, b]) if pointers.roots.are_same(a, b) => {}
                (_, args) => args.iter().for_each(|&arg| _ = inspected.add(&pointers.origins(arg))),
            }
        }
        for exit in function.blocks.iter().map(|block| &block.exit) {
            if matches!(exit, Exit::Branch { args, .. } if args[1].is_zero() || pointers.roots.are_same(args[0], args[1]))
            {
                continue;
            }
            let into = if matches!(exit, Exit::Return(_)) { &mut summary.results } else { &mut inspected };
            exit.args().iter().for_each(|&arg| _ = into.add(&pointers.origins(arg)));
        }
        if is_open {
            escaped.add(&summary.results);
        }
        self.escaped.add(&escaped);
        self.inspected.union(&inspected.objects);
        self.vectored.iter_mut().zip(&vectored).for_each(|(all, own)| _ = all.add(own));
        self.has_forged_access |= summary.reads.has(FORGED) || summary.writes.has(FORGED);
        self.summaries.insert(symbol, summary);
        let learns = |(callee, param, origins): (Symbol, Value, Origins)| {
            self.summaries.get_mut(&callee)?.params.entry(param).or_default().add(&origins).then_some(callee)
        };
        passed.into_iter().filter_map(learns).collect()
    }

    /// Whether a function's address may get into one of the C64's vectors.
    pub fn is_exposed(&self, symbol: Symbol, module: &Module) -> bool {
        let (Some(number), function) = (self.number_of(symbol), &module.functions[&symbol]) else { return false };
        let stored = &self.vectored[..1 + usize::from(self.escaped.has(NEAR_VECTOR))];
        // No vector passes a reference, which spares the methods of trait objects.
        let may_be_loaded = self.escaped.objects.contains(number) && function.references == 0;
        // Only an address that has been cast to a number can come back from memory a byte at a time.
        let is_cast = module.cast_to_numbers.contains(&symbol);
        stored
            .iter()
            .any(|it| it.objects.contains(number) || may_be_loaded && (it.has(LOADED) || is_cast && it.marks != 0))
    }
}
