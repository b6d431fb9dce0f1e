//! Finds what the program uses, and lowers each function as it is found, since lowering adds calls of its own.

use std::collections::{HashMap, HashSet};

use petri_assembler::{Instruction, M68000, Mos6502, Name, Source, parse};

use super::{CallGraph, STACK_OVERFLOW, START, Whole};
use crate::ir::{Module, Op, Relocation, Static, Symbol, verify};
use crate::passes::{Context, Pass, split_edges};
use crate::{Error, Options, Target};

/// The symbols that an assembly block defines and uses.
struct Links {
    defines: Vec<Name>,
    uses: Vec<Name>,
}

pub fn source(text: &str) -> Source<'_> {
    Source { name: "assembly block", text }
}

fn links<I: Instruction>(text: &str) -> Result<Links, Error> {
    let mut links = Links { defines: Vec::new(), uses: Vec::new() };
    for statement in parse::<I>(&source(text))? {
        links.defines.extend(statement.item.defines().cloned());
        statement.item.visit_symbols(&mut |name| links.uses.push(name.clone()));
    }
    Ok(links)
}

pub fn lower(module: Module, options: &Options, passes: &[(&str, Pass)]) -> Result<Whole, Error> {
    let (order, assembly, named_in_assembly, address_taken) = Default::default();
    let (target, calls, labels) = (options.machine, CallGraph::default(), HashMap::new());
    let mut whole = Whole {
        target,
        module,
        order,
        assembly,
        named_in_assembly,
        address_taken,
        methods: HashMap::new(),
        calls,
        extra_roots: vec![STACK_OVERFLOW],
        labels,
    };
    whole.explore(|module, symbol| {
        let mut function = module.functions.get_mut(&symbol).map(std::mem::take).unwrap_or_default();
        for (name, pass) in passes {
            pass(&mut function, &mut Context { target, symbol, module });
            if let Some(Err(fault)) = options.verify.then(|| verify(&function)) {
                return Err(Error::Internal(format!(
                    "after {name} in `{}`: {fault}\n{function}",
                    module.symbols.rust_name(symbol)
                )));
            }
        }
        split_edges(&mut function);
        module.functions.insert(symbol, function);
        Ok(())
    })?;
    Ok(whole)
}

impl Whole {
    /// Works out afresh what is in use. `prepare` sees each function before its references are followed.
    pub fn explore(&mut self, mut prepare: impl FnMut(&mut Module, Symbol) -> Result<(), Error>) -> Result<(), Error> {
        let read = if self.target == Target::St { links::<M68000> } else { links::<Mos6502> };
        let blocks = self.module.assembly.iter().map(|text| read(text)).collect::<Result<Vec<_>, _>>()?;
        let homes: HashMap<&str, usize> = blocks
            .iter()
            .enumerate()
            .flat_map(|(index, block)| block.defines.iter().map(move |name| (&**name, index)))
            .collect();
        if !homes.contains_key(START) {
            return Err(Error::NoEntry);
        }
        (self.order, self.assembly, self.named_in_assembly, self.address_taken) = Default::default();
        let roots = self.extra_roots.iter().copied().chain([START]).filter(|root| homes.contains_key(root));
        let mut pending: Vec<(Symbol, Option<Symbol>)> =
            roots.map(|root| (self.module.symbols.intern(root), None)).collect();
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
            } else if let Some(&block) = homes.get(self.module.symbols.name(symbol)) {
                self.add_block(block, &blocks[block])
            } else {
                self.check_missing(symbol, user)?;
                continue;
            };
            pending.extend(used.into_iter().rev().map(|used| (used, Some(symbol))));
        }
        self.find_address_taken();
        self.calls = CallGraph::of(self);
        let names = self.assembly.iter().flat_map(|&block| blocks[block].defines.iter().chain(&blocks[block].uses));
        self.choose_labels(&names.map(|name| &**name).collect());
        Ok(())
    }

    /// Returns the symbols that the block brings in.
    fn add_block(&mut self, block: usize, links: &Links) -> Vec<Symbol> {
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

    fn find_address_taken(&mut self) {
        let (mut taken, mut methods) = (HashSet::new(), HashMap::<Symbol, Vec<u32>>::new());
        for (symbol, data) in self.statics() {
            let is_vtable = self.is_vtable(symbol, data);
            for pointer in &data.relocations {
                if is_vtable {
                    methods.entry(pointer.target).or_default().push(pointer.at);
                } else {
                    taken.insert(pointer.target);
                }
            }
        }
        for block in self.functions().flat_map(|(_, function)| &function.blocks) {
            let passed = block.insts.iter().flat_map(|inst| match inst.op {
                Op::Call { callee_limbs, .. } if inst.direct_callee().is_some() => &inst.args[callee_limbs.into()..],
                _ => &inst.args,
            });
            taken.extend(passed.chain(block.exit.operands()).filter_map(|operand| operand.symbol()));
        }
        let is_taken = |symbol: &Symbol| taken.contains(symbol) || methods.contains_key(symbol);
        self.address_taken = self.functions().map(|(symbol, _)| symbol).filter(is_taken).collect();
        methods.retain(|method, _| !taken.contains(method));
        self.methods = methods;
    }

    /// rustc names the vtables of a crate's own code. Those in `core` are nameless constants, which hold a size and an
    /// alignment in their second and third words, and otherwise only functions.
    fn is_vtable(&self, symbol: Symbol, data: &Static) -> bool {
        let (name, word) = (self.module.symbols.name(symbol), u32::from(self.target.pointer_bits() / 8));
        let is_entry = |pointer: &Relocation| {
            !(1..3 * word).contains(&pointer.at) && !self.module.statics.contains_key(&pointer.target)
        };
        let filled = data.relocations.iter().filter(|pointer| pointer.at > 0).count() as u32;
        name.starts_with("vtable.")
            || name.starts_with("anon.")
                && data.relocations.iter().all(is_entry)
                && data.size == (3 + filled) * word
                && data
                    .bytes
                    .get(2 * word as usize..3 * word as usize)
                    .is_some_and(|align| align.iter().map(|byte| byte.count_ones()).sum::<u32>() == 1)
    }
}
