//! The pieces that the linker places: a function, a static, a block of assembly, or room.

use std::rc::Rc;

use petri_assembler::{Expr, Instruction, Item, Name, Statement};

use crate::ir::{AT, Place, Static, Symbol, ZERO_PAGE};
use crate::program::{Whole, assembly};
use crate::{Error, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Code,
    Constant,
    Data,
    /// The classes from here on have no bytes in the file. Start-up code clears this one.
    Zeroed,
    Scratch,
    Stack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// In the first region that takes its class.
    Anywhere,
    At(u32),
    /// In a cartridge's bank or an overlay, numbered from 1, at an address that the others have too.
    Banked(u16, u32),
}

/// What debuggers and the validator are told of an instruction.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub place: Place,
    /// The bytes that its function has on the stack before it runs, beside the return address.
    pub depth: u32,
    /// Where values are, by their indices: before it runs, and while the function that it calls does.
    pub before: Rc<[(usize, Store)]>,
    pub during: Rc<[(usize, Store)]>,
    /// Whether it is part of a store that a watchpoint could see.
    pub stores: bool,
    /// The blocks that start with it.
    pub starts: Vec<usize>,
    /// The 6502's carry after it, where the ranges of its operands tell that.
    pub leaves_carry: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum Store {
    /// By DWARF's number.
    Register(u16),
    Memory(Expr),
    /// On the 68000's stack, so far from the end of the return address. A narrow value is at the end of four bytes.
    Frame(i64),
}

/// Something that a back end has emitted.
#[derive(Clone)]
pub struct Line<I> {
    pub item: Item<I>,
    pub mark: Mark,
}

impl<I> From<Item<I>> for Line<I> {
    fn from(item: Item<I>) -> Self {
        Self { item, mark: Mark::default() }
    }
}

pub struct Section<I> {
    /// What people call it. Empty for a mere boundary.
    pub name: String,
    pub label: Name,
    pub symbol: Option<Symbol>,
    pub class: Class,
    pub align: u32,
    pub home: Home,
    pub statements: Vec<Statement<I>>,
    /// For a function, one for each statement.
    pub marks: Vec<Mark>,
    /// The 68000's registers that a function saves just below its return address, a bit each.
    pub saved: u16,
    /// Where each slot of a function is, as far as that is fixed.
    pub slots: Vec<Option<Store>>,
    /// Its size, if it has no bytes.
    pub room: u32,
}

impl<I: Instruction> Section<I> {
    /// An empty section that starts with a label.
    pub fn new(name: impl Into<String>, label: &str, class: Class, align: u32) -> Self {
        let (label, (symbol, marks, saved, slots, room)) = (Name::from(label), Default::default());
        let statements = vec![Item::Label(label.clone()).into()];
        Self {
            name: name.into(),
            label,
            symbol,
            class,
            align,
            home: Home::Anywhere,
            statements,
            marks,
            saved,
            slots,
            room,
        }
    }

    /// A label between two sections, in a memory that keeps them in order.
    pub fn boundary(label: &str, class: Class) -> Self {
        Self::new("", label, class, I::ALIGN.into())
    }

    pub fn push(&mut self, item: Item<I>) {
        self.statements.push(item.into());
    }

    pub fn define(&mut self, name: &str, value: impl Into<Expr>) {
        self.push(Item::Define(name.into(), value.into()));
    }

    pub fn function(whole: &Whole, symbol: Symbol, lines: Vec<Line<I>>) -> Result<Self, Error> {
        let mut this = Self::of(whole, symbol, Class::Code, I::ALIGN.into())?;
        let mut place = whole.module.functions[&symbol].place;
        this.marks.push(Mark { place, ..Mark::default() });
        for Line { item, mark } in lines {
            place = mark.place.or(place);
            this.push(item);
            this.marks.push(Mark { place, ..mark });
        }
        Ok(this)
    }

    fn of(whole: &Whole, symbol: Symbol, class: Class, align: u32) -> Result<Self, Error> {
        let this = Self::new(whole.display_name(symbol), whole.label(symbol), class, align);
        Ok(Self { symbol: Some(symbol), home: home(whole, symbol)?, ..this })
    }

    pub fn of_static(whole: &Whole, symbol: Symbol, data: &Static) -> Result<Self, Error> {
        let class = if data.constant { Class::Constant } else { Class::Data };
        let mut this = Self::of(whole, symbol, class, data.align.max(I::ALIGN.into()))?;
        if data.is_zero() {
            // What lies over a chip or over the system's variables may be meant to be left as it is.
            let is_left = data.undefined && this.home != Home::Anywhere;
            return Ok(Self { class: if is_left { Class::Scratch } else { Class::Zeroed }, room: data.size, ..this });
        }
        let (pointer_bytes, mut done) = (whole.target.pointer_bits() / 8, 0);
        for relocation in &data.relocations {
            this.push_bytes(&data.bytes[done..relocation.at as usize]);
            let address = Expr::symbol(whole.label(relocation.target)).plus(relocation.offset.into());
            this.push(Item::Number(pointer_bytes, address));
            done = relocation.at as usize + usize::from(pointer_bytes);
        }
        this.push_bytes(&data.bytes[done..]);
        if data.size as usize > data.bytes.len() {
            this.push(Item::Fill { count: (i64::from(data.size) - data.bytes.len() as i64).into(), value: 0.into() });
        }
        Ok(this)
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.push(Item::Bytes(bytes.into()));
        }
    }

    /// The blocks in use, with `_start` in the first. A label that Rust declares to be aligned is so.
    pub fn assembly(whole: &Whole) -> Result<Vec<Self>, Error> {
        let module = &whole.module;
        let section = |&index: &usize| {
            let mut this = Self::boundary(&format!("assembly@{index}"), Class::Code);
            for statement in assembly::statements::<I>(&module.assembly[index])? {
                if let Item::Label(name) = &statement.item
                    && let Some(&align @ 2..) = module.symbols.find(name).and_then(|it| module.declared.get(&it))
                {
                    // GEMDOS loads at any even address.
                    this.push(Item::Align(i64::from(if whole.target == Target::St { 2 } else { align }).into()));
                }
                this.statements.push(statement);
            }
            Ok(this)
        };
        whole.assembly.iter().map(section).collect()
    }
}

/// The address that a `link_section` gives, if it is a good one.
pub fn fixed_address(whole: &Whole, symbol: Symbol) -> Option<u32> {
    if let Ok(Home::At(address)) = home(whole, symbol) { Some(address) } else { None }
}

fn home(whole: &Whole, symbol: Symbol) -> Result<Home, Error> {
    let section = whole.module.sections.get(&symbol).filter(|_| whole.target == Target::C64);
    let Some(digits) = section.and_then(|section| section.strip_prefix(AT)) else { return Ok(Home::Anywhere) };
    let address = digits.to_ascii_lowercase().replace('_', "");
    let address =
        address.strip_prefix("0x").or(address.strip_prefix('$')).and_then(|it| u16::from_str_radix(it, 16).ok());
    let address = address.ok_or_else(|| {
        let name = whole.display_name(symbol);
        Error::Placement(format!("`{name}` is to be at `{digits}`, which is no address from 0x0000 to 0xffff"))
    })?;
    // LLVM may have split the static.
    let offset = whole.module.variables.get(&symbol).and_then(|variable| variable.offset).unwrap_or(0);
    Ok(Home::At(u32::from(address) + offset))
}

/// The section names that have no effect.
pub fn warnings(whole: &Whole) -> Vec<String> {
    let symbols = whole.functions().map(|(symbol, _)| symbol).chain(whole.statics().map(|(symbol, _)| symbol));
    let warning = |symbol| {
        let section = whole.module.sections.get(&symbol)?;
        let is_known = section.starts_with(AT) || section == ZERO_PAGE && whole.module.statics.contains_key(&symbol);
        let known = match whole.target {
            Target::C64 if is_known => return None,
            Target::C64 => "the C64 has `.at.0x4000` and, for statics, `.zeropage`",
            Target::St => "an ST program can be loaded anywhere, and has no sections",
        };
        Some(format!("the link_section `{section}` of `{}` is ignored: {known}", whole.display_name(symbol)))
    };
    symbols.filter_map(warning).collect()
}
