//! Finds what the program uses, and lowers each function as it is found, since lowering adds calls of its own.

use std::collections::{HashMap, HashSet};

use super::assembly::Block;
use super::{CallGraph, Entries, MAIN, STACK_OVERFLOW, START, Whole};
use crate::ir::{Function, Module, Op, Symbol, verify};
use crate::passes::{Calls, Context, EARLY, Pass, split_edges};
use crate::{Error, Options};

/// With `may_lend`, callees may name their callers' slots. The back end must then see that those have fixed addresses.
pub fn lower(mut module: Module, options: &Options, passes: &[(&str, Pass)], may_lend: bool) -> Result<Whole, Error> {
    let target = options.machine;
    let blocks = super::start_up::add_assembly(&mut module, options)?;
    let starts = |block: &Block| !block.is_runtime && block.defines.iter().any(|name| **name == *START);
    if !blocks.iter().any(starts)
        && !module.symbols.find(MAIN).is_some_and(|main| module.defines(main) || module.unsupported.contains_key(&main))
    {
        return Err(Error::NoEntry);
    }
    let prepared = match passes.get(1..EARLY) {
        Some(early) => lower_callers_first(&mut module, &blocks, options, early, may_lend)?,
        None => HashSet::new(),
    };
    let (order, assembly, named_in_assembly, address_taken, entries, calls, labels) = Default::default();
    let extra_roots = Vec::from_iter(options.rom.is_none().then_some(STACK_OVERFLOW));
    let mut whole = Whole {
        target,
        module,
        order,
        blocks,
        assembly,
        named_in_assembly,
        address_taken,
        entries,
        calls,
        extra_roots,
        labels,
    };
    whole.explore(|module, symbol| {
        let mut function = module.functions.get_mut(&symbol).map(std::mem::take).unwrap_or_default();
        let rest = &passes[if prepared.contains(&symbol) { EARLY } else { 0 }..];
        run(rest, &mut function, &mut Context { target, symbol, module }, options)?;
        split_edges(&mut function);
        module.functions.insert(symbol, function);
        Ok(())
    })?;
    Ok(whole)
}

fn run(
    passes: &[(&str, Pass)],
    function: &mut Function,
    context: &mut Context,
    options: &Options,
) -> Result<(), Error> {
    passes.iter().try_for_each(|(name, pass)| {
        pass(function, context);
        let Some(Err(fault)) = options.verify.then(|| verify(function)) else { return Ok(()) };
        let owner = context.module.symbols.rust_name(context.symbol);
        Err(Error::Internal(format!("after {name} in `{owner}`: {fault}\n{function}")))
    })
}

/// Runs the early passes, of which `Calls` does the first, on what the program itself names. Returns those functions.
fn lower_callers_first(
    module: &mut Module,
    blocks: &[Block],
    options: &Options,
    passes: &[(&str, Pass)],
    may_lend: bool,
) -> Result<HashSet<Symbol>, Error> {
    let named = blocks.iter().filter(|block| !block.is_runtime).flat_map(|block| &block.uses);
    let (main, named) = (module.symbols.find(MAIN), named.filter_map(|name| module.symbols.find(name)));
    let handlers: Vec<Symbol> = named.chain(module.sections.keys().copied()).filter(|&it| Some(it) != main).collect();
    let mut calls = Calls::of(module, main, &handlers, may_lend);
    for symbol in calls.order.clone() {
        let mut function = module.functions.get_mut(&symbol).map(std::mem::take).unwrap_or_default();
        let mut context = Context { target: options.machine, symbol, module };
        calls.prepare(&mut function, &mut context);
        run(passes, &mut function, &mut context, options)?;
        calls.note(&function);
        module.functions.insert(symbol, function);
    }
    Ok(calls.order.into_iter().collect())
}

impl Whole {
    /// Works out afresh what is in use. `prepare` sees each function before its references are followed.
    pub fn explore(&mut self, mut prepare: impl FnMut(&mut Module, Symbol) -> Result<(), Error>) -> Result<(), Error> {
        let blocks = std::mem::take(&mut self.blocks);
        let homes: HashMap<&str, usize> = blocks
            .iter()
            .enumerate()
            .flat_map(|(index, block)| block.defines.iter().map(move |name| (&**name, index)))
            .collect();
        (self.order, self.assembly, self.named_in_assembly, self.address_taken) = Default::default();
        // What has its own address may be there for the hardware, or for other programs.
        let placed = self.module.sections.iter().filter(|(_, section)| section.starts_with(crate::ir::AT));
        let mut pending: Vec<(Symbol, Option<Symbol>)> = placed.map(|(&symbol, _)| (symbol, None)).collect();
        let roots = self.extra_roots.iter().copied().chain([START]).filter(|root| homes.contains_key(root));
        pending.extend(roots.map(|root| (self.module.symbols.intern(root), None)));
        let mut seen = HashSet::new();
        while let Some((symbol, user)) = pending.pop() {
            if !seen.insert(symbol) {
                continue;
            }
            let used: Vec<Symbol> = if self.module.functions.contains_key(&symbol) {
                prepare(&mut self.module, symbol)?;
                self.order.push(symbol);
                self.module.functions[&symbol].symbols().collect()
            } else if let Some(data) = self.module.statics.get(&symbol) {
                self.order.push(symbol);
                data.relocations.iter().map(|relocation| relocation.target).collect()
            } else if self.module.lent.contains_key(&symbol) {
                self.order.push(symbol);
                continue;
            } else if let Some(&block) = homes.get(self.module.symbols.name(symbol)) {
                self.add_block(block, &blocks[block])
            } else {
                self.check_missing(symbol, user)?;
                continue;
            };
            pending.extend(used.into_iter().rev().map(|used| (used, Some(symbol))));
        }
        let names = self.assembly.iter().flat_map(|&block| blocks[block].defines.iter().chain(&blocks[block].uses));
        self.choose_labels(&names.map(|name| &**name).collect());
        self.blocks = blocks;
        let taken = self.taken_symbols();
        self.address_taken = self.functions().map(|(symbol, _)| symbol).filter(|it| taken.contains(it)).collect();
        self.entries = Entries::of(self);
        self.calls = CallGraph::of(self);
        Ok(())
    }

    /// Returns the symbols that the block brings in.
    fn add_block(&mut self, block: usize, links: &Block) -> Vec<Symbol> {
        if self.assembly.contains(&block) {
            return Vec::new();
        }
        self.assembly.push(block);
        let outside = links.uses.iter().filter(|name| !links.defines.contains(name));
        let used: Vec<Symbol> = outside.map(|name| self.module.symbols.intern(name)).collect();
        for &function in used.iter().filter(|symbol| self.module.functions.contains_key(symbol)) {
            if !self.named_in_assembly.contains(&function) {
                self.named_in_assembly.push(function);
            }
        }
        used
    }

    /// Names that start with two underscores are the linker's, and the assembler reports those that it lacks.
    fn check_missing(&self, symbol: Symbol, user: Option<Symbol>) -> Result<(), Error> {
        let name = self.module.symbols.rust_name(symbol);
        match self.module.unsupported.get(&symbol) {
            Some(construct) => Err(Error::Unsupported { item: name, construct: construct.clone() }),
            None if name.starts_with("__") => Ok(()),
            None => Err(Error::Undefined { name, user: user.map(|user| self.display_name(user)).unwrap_or_default() }),
        }
    }

    /// The symbols that Rust code and statics name, other than to call them.
    pub(super) fn taken_symbols(&self) -> HashSet<Symbol> {
        let mut taken: HashSet<Symbol> =
            self.statics().flat_map(|(_, data)| &data.relocations).map(|pointer| pointer.target).collect();
        for block in self.functions().flat_map(|(_, function)| &function.blocks) {
            let passed = block.insts.iter().flat_map(|inst| match inst.op {
                Op::Call { callee_limbs, .. } if inst.direct_callee().is_some() => &inst.args[callee_limbs.into()..],
                _ => &inst.args,
            });
            taken.extend(passed.chain(block.exit.operands()).filter_map(|operand| operand.symbol()));
        }
        taken
    }
}
