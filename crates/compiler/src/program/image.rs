//! What both linkers do: collect statements, assemble them, and find out where everything went.

use petri_assembler::{Assembled, Expr, Instruction, Item, Statement, lay_out, parse};

use super::Whole;
use crate::Error;
use crate::ir::{Static, Symbol};

/// A linked program.
pub struct Image {
    /// The program in the machine's own format.
    pub file: Vec<u8>,
    /// The memory from `origin` on, as the program finds it when it starts at `entry`.
    pub memory: Vec<u8>,
    pub origin: u32,
    pub entry: u32,
    pub zeroed: u32,
    pub items: Vec<crate::Item>,
    pub listing: String,
}

pub struct Listing<'a, I> {
    whole: &'a Whole,
    statements: Vec<Statement<I>>,
    /// Each item's name, its label, its size if that is known before assembly, and whether it is code.
    items: Vec<(String, String, Option<u32>, bool)>,
}

impl<'a, I: Instruction> Listing<'a, I> {
    pub fn new(whole: &'a Whole) -> Self {
        Self { whole, statements: Vec::new(), items: Vec::new() }
    }

    pub fn push(&mut self, item: Item<I>) {
        self.statements.push(item.into());
    }

    pub fn label(&mut self, name: &str) {
        self.push(Item::Label(name.into()));
    }

    pub fn define(&mut self, name: &str, value: impl Into<Expr>) {
        self.push(Item::Define(name.into(), value.into()));
    }

    /// Changes the value of an earlier definition.
    pub fn redefine(&mut self, name: &str, value: i64) {
        let definition = self
            .statements
            .iter_mut()
            .find(|statement| statement.item.defines().is_some_and(|defined| **defined == *name));
        definition.into_iter().for_each(|definition| definition.item = Item::Define(name.into(), value.into()));
    }

    /// Adds the assembly blocks, each at a multiple of `align`.
    pub fn assembly(&mut self, align: i64) -> Result<(), Error> {
        for &block in &self.whole.assembly {
            let statements = parse::<I>(&super::reach::source(&self.whole.module.assembly[block]))?;
            let labels = statements
                .iter()
                .filter_map(|statement| if let Item::Label(name) = &statement.item { Some(name) } else { None });
            self.items.extend(
                labels.filter(|name| !name.contains('@')).map(|name| (name.to_string(), name.to_string(), None, true)),
            );
            self.statements.extend(statements);
            self.push(Item::Align(align.into()));
        }
        Ok(())
    }

    pub fn function(&mut self, symbol: Symbol, code: Vec<Item<I>>) {
        let panics = crate::codegen::panics_label(self.whole.label(symbol));
        if code.iter().any(|item| item.defines() == Some(&panics)) {
            self.items.push((
                format!("{}::{{panics}}", self.whole.display_name(symbol)),
                panics.to_string(),
                None,
                true,
            ));
        }
        self.note(symbol, None, true);
        self.label(self.whole.label(symbol));
        self.statements.extend(code.into_iter().map(Statement::from));
    }

    /// Adds a static's bytes, under the name `label`.
    pub fn contents(&mut self, label: &str, data: &Static) {
        let pointer_bytes = self.whole.target.pointer_bits() / 8;
        self.label(label);
        let mut done = 0;
        for relocation in &data.relocations {
            self.bytes(&data.bytes[done..relocation.at as usize]);
            self.push(Item::Number(
                pointer_bytes,
                Expr::symbol(self.whole.label(relocation.target)).plus(relocation.offset.into()),
            ));
            done = relocation.at as usize + usize::from(pointer_bytes);
        }
        self.bytes(&data.bytes[done..]);
        if data.size as usize > data.bytes.len() {
            self.push(Item::Fill { count: (i64::from(data.size) - data.bytes.len() as i64).into(), value: 0.into() });
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.push(Item::Bytes(bytes.into()));
        }
    }

    /// Lists a symbol among the program's items.
    pub fn note(&mut self, symbol: Symbol, size: Option<u32>, is_code: bool) {
        self.items.push((self.whole.display_name(symbol), self.whole.label(symbol).into(), size, is_code));
    }

    /// Lists something that has no symbol.
    pub fn note_data(&mut self, name: String, label: &str, size: u32) {
        self.items.push((name, label.into(), Some(size), false));
    }

    /// Assembles a program that may not fit its address space, to learn its size.
    pub fn measure(&self, origin: u32) -> Result<Assembled, Error> {
        Ok(petri_assembler::measure(&self.statements, origin)?)
    }

    pub fn assemble(&self, origin: u32) -> Result<Assembled, Error> {
        Ok(lay_out(&self.statements, origin)?)
    }

    /// The items in the order of their addresses. Code reaches up to the next item or to `__text_end`.
    pub fn items(&self, assembled: &Assembled) -> Vec<crate::Item> {
        let mut items: Vec<_> = self
            .items
            .iter()
            .map(|(name, label, size, is_code)| crate::Item {
                name: name.clone(),
                address: assembled.symbols[label],
                size: size.unwrap_or(0),
                is_code: *is_code,
            })
            .collect();
        items.sort_by_key(|item| item.address);
        let mut end = assembled.symbols["__text_end"];
        for item in items.iter_mut().rev().filter(|item| item.is_code) {
            item.size = std::mem::replace(&mut end, item.address).saturating_sub(item.address);
        }
        items
    }

    /// The statics by their sizes alone, for a program that is too large even to assemble.
    pub fn unplaced_items(&self) -> Vec<crate::Item> {
        self.items
            .iter()
            .filter_map(|(name, _, size, _)| {
                Some(crate::Item { name: name.clone(), address: 0, size: (*size)?, is_code: false })
            })
            .collect()
    }

    pub fn text(&self) -> String {
        self.statements.iter().map(|statement| format!("{}\n", statement.item)).collect()
    }
}
