//! Takes the whole program through the passes.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::assembly::{Block, is_nmi_vector};
use super::{MAIN, STACK_OVERFLOW, START, Whole};
use crate::analysis::Memory;
use crate::ir::{Function, Module, Symbol};
use crate::passes::{Context, Phase, Pipeline, Scope};
use crate::{Error, Options, Target};

pub fn lower(module: Module, options: &Options, pipeline: &Pipeline) -> Result<Whole, Error> {
    let (mut whole, cpu) = (Whole::new(module, options)?, pipeline.cpu);
    let run = |phases: RangeInclusive<Phase>, module: &mut Module, memory: &Memory, symbol| {
        pipeline.run(phases, &mut Context { cpu, symbol, module, memory })
    };
    // What is missing now may yet prove to be dead.
    let unknown = &Memory::default();
    whole.find_used(|module, symbol| run(Phase::Reading..=Phase::Reading, module, unknown, symbol))?;
    whole.run_on_all(pipeline, Phase::Calls, unknown)?;
    whole.find_used(|module, symbol| run(Phase::Early..=Phase::Early, module, unknown, symbol))?;
    whole.devirtualise();

    let memory = &whole.analyse_memory();
    let exposed: Vec<Symbol> =
        whole.address_taken.iter().copied().filter(|&it| memory.is_exposed(it, &whole.module)).collect();
    whole.module.functions.iter_mut().for_each(|(symbol, function)| function.is_exposed = exposed.contains(symbol));
    let effects = whole.functions().flat_map(|(_, function)| function.insts()).filter(|inst| !inst.op.is_pure());
    let vectors = effects
        .flat_map(|inst| &inst.args)
        .filter(|arg| arg.number().is_some_and(|it| is_nmi_vector(it as i64)))
        .count();
    (whole.names_nmi_vector, whole.first_high_page) = (vectors > 0, whole.find_high_page());
    whole.find_used(|module, symbol| run(Phase::Surveying..=Phase::Surveying, module, memory, symbol))?;
    whole.run_on_all(pipeline, Phase::Layout, &whole.analyse_memory())?;

    whole.find_used(|_, _| Ok(()))?;
    whole.find_calls();
    let (memory, order, main) = (&whole.analyse_memory(), whole.callers_first(), whole.module.symbols.find(MAIN));
    let closed = whole.closed();
    for (&symbol, function) in whole.module.functions.iter_mut().filter(|(it, _)| whole.order.contains(it)) {
        let is_unknown = !closed.contains(&symbol) || whole.calls.is_recursive(symbol);
        function.calls = Some(if Some(symbol) == main {
            1.0
        } else if is_unknown {
            Function::UNKNOWN_CALLS
        } else {
            0.0
        });
    }
    order.iter().try_for_each(|&symbol| run(Phase::Called..=Phase::Called, &mut whole.module, memory, symbol))?;

    // Lowering adds calls of the runtime, whose functions then have all the passes still to come.
    let prepared: HashSet<Symbol> = order.into_iter().collect();
    let missing = whole.find_used(|module, symbol| {
        let first = if prepared.contains(&symbol) { Phase::Middle } else { Phase::Reading };
        run(first..=Phase::Finishing, module, memory, symbol)
    })?;
    whole.check_missing(&missing)?;
    whole.find_calls();
    Ok(whole)
}

impl Whole {
    fn new(mut module: Module, options: &Options) -> Result<Self, Error> {
        let blocks = super::start_up::add_assembly(&mut module, options)?;
        let starts = |block: &Block| !block.is_runtime && block.defines.iter().any(|name| **name == *START);
        let has_main = module
            .symbols
            .find(MAIN)
            .is_some_and(|main| module.defines(main) || module.unsupported.contains_key(&main));
        if !has_main && !blocks.iter().any(starts) {
            return Err(Error::NoEntry);
        }
        let (order, assembly, named_in_assembly, address_taken, entries, calls, labels) = Default::default();
        let (target, extra_roots) = (options.machine, Vec::from_iter(options.rom.is_none().then_some(STACK_OVERFLOW)));
        let pointers = module.statics.values().filter(|data| data.constant).flat_map(|data| &data.relocations);
        Ok(Self {
            methods: pointers.map(|pointer| (pointer.target, pointer.at)).collect(),
            target,
            module,
            order,
            blocks,
            assembly,
            named_in_assembly,
            address_taken,
            names_nmi_vector: false,
            first_high_page: None,
            entries,
            calls,
            extra_roots,
            labels,
        })
    }

    fn find_high_page(&self) -> Option<u32> {
        use crate::ir::{Exit, Op};
        let blocks = || self.functions().flat_map(|(_, function)| &function.blocks);
        let args = blocks().flat_map(|block| &block.insts).flat_map(|inst| match inst.op {
            Op::And | Op::Xor | Op::Mul | Op::Compare(_) | Op::Div { .. } | Op::Rem { .. } => &[],
            Op::Offset { .. } => &inst.args[..1],
            _ => &inst.args[..],
        });
        let passed = blocks().flat_map(|block| block.exit.edges()).flat_map(|edge| &edge.args);
        let returned =
            blocks().flat_map(|block| if let Exit::Return(results) = &block.exit { &results[..] } else { &[] });
        let numbers = args.chain(passed).chain(returned).filter(|it| it.bits() == 16).filter_map(|it| it.number());
        numbers.map(|number| number as u32 & !0xff).filter(|page| super::HIGH_RAM.contains(page)).min()
    }

    /// The functions that the program declares to be entered from outside, other than `main`.
    fn declared_handlers(&self) -> impl Iterator<Item = Symbol> {
        let main = self.module.symbols.find(MAIN);
        let placed = self.functions().map(|(symbol, _)| symbol).filter(|it| self.module.sections.contains_key(it));
        self.named_in_assembly.iter().copied().chain(placed).filter(move |&symbol| Some(symbol) != main)
    }

    fn analyse_memory(&self) -> Memory {
        let names = self.assembly.iter().flat_map(|&block| &self.blocks[block].uses);
        let named: Vec<Symbol> = names.filter_map(|name| self.module.symbols.find(name)).collect();
        let handlers: Vec<Symbol> = self.declared_handlers().chain(self.address_taken.iter().copied()).collect();
        Memory::of(&self.module, &self.order, &named, &handlers)
    }

    fn callers_first(&self) -> Vec<Symbol> {
        self.calls.components_by(self, |_| true).into_iter().rev().flatten().collect()
    }

    fn run_on_all(&mut self, pipeline: &Pipeline, phase: Phase, memory: &Memory) -> Result<(), Error> {
        self.find_calls();
        let (functions, closed) = (&self.callers_first(), self.closed());
        let sudden = self.closure(self.declared_handlers().chain(self.entries.exposed.iter().copied()));
        let has_fixed_frame =
            |it: &Symbol| self.target == Target::C64 && !sudden.contains(it) && !self.calls.is_reentrant(*it);
        let (lenders, contents) = (functions.iter().copied().filter(has_fixed_frame).collect(), Default::default());
        let module = &mut self.module;
        pipeline
            .run_on_all(phase, &mut Scope { cpu: pipeline.cpu, module, memory, functions, closed, lenders, contents })
    }

    /// The functions that only those in use call, and only by name.
    fn closed(&self) -> HashSet<Symbol> {
        let (module, used): (_, HashSet<Symbol>) = (&self.module, self.functions().map(|(symbol, _)| symbol).collect());
        let mut open: HashSet<Symbol> = module.symbols.public().map(|(_, symbol)| symbol).collect();
        open.extend(self.declared_handlers().chain(self.address_taken.iter().copied()));
        // Lowering may yet call what others can name, and so all that this calls.
        let mut pending: Vec<Symbol> = open.difference(&used).copied().collect();
        while let Some(unused) = pending.pop() {
            let named = module.functions.get(&unused).into_iter().flat_map(Function::symbols);
            pending.extend(named.filter(|&it| open.insert(it) && !used.contains(&it)));
        }
        for inst in self.functions().flat_map(|(_, function)| function.insts()) {
            let fits = |callee: &Symbol| {
                module.functions.get(callee).is_some_and(|it| inst.callee_with(&it.signature).is_some())
            };
            open.extend(inst.direct_callee().filter(|callee| !fits(callee)));
        }
        &used - &open
    }
}
