//! A whole program: its symbols, functions, statics and assembly blocks.

use std::collections::{BTreeMap, HashMap};

use super::Function;

/// A name that the linker resolves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    names: Vec<String>,
    by_name: HashMap<String, Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| {
            let symbol = self.private(name);
            self.by_name.insert(name.into(), symbol);
            symbol
        })
    }

    /// A new symbol that cannot be found by its name.
    pub fn private(&mut self, name: &str) -> Symbol {
        self.names.push(name.into());
        Symbol(self.names.len() as u32 - 1)
    }

    /// A private symbol with the same name as another.
    pub fn twin(&mut self, of: Symbol) -> Symbol {
        let name = self.name(of).to_owned();
        self.private(&name)
    }

    /// Makes `alias` another name of `symbol`.
    pub fn alias(&mut self, alias: &str, symbol: Symbol) {
        self.by_name.entry(alias.into()).or_insert(symbol);
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.0 as usize]
    }

    /// The name as Rust source has it.
    pub fn rust_name(&self, symbol: Symbol) -> String {
        format!("{:#}", rustc_demangle::demangle(self.name(symbol)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub symbols: Symbols,
    pub functions: BTreeMap<Symbol, Function>,
    pub statics: BTreeMap<Symbol, Static>,
    /// The text of each `assembly!` block.
    pub assembly: Vec<String>,
    /// What could not be translated, and why. That is an error only if the program uses it.
    pub unsupported: BTreeMap<Symbol, String>,
}

impl Module {
    pub fn defines(&self, symbol: Symbol) -> bool {
        self.functions.contains_key(&symbol) || self.statics.contains_key(&symbol)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Static {
    pub size: u32,
    /// The first bytes. The rest are zero.
    pub bytes: Vec<u8>,
    /// The pointers among the bytes, in rising order.
    pub relocations: Vec<Relocation>,
    pub align: u32,
    pub constant: bool,
}

impl Static {
    pub fn is_zero(&self) -> bool {
        self.relocations.is_empty() && self.bytes.iter().all(|&byte| byte == 0)
    }
}

/// A pointer in a static.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relocation {
    pub at: u32,
    pub target: Symbol,
    pub offset: i32,
}
