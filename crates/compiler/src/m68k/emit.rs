//! Writes the instructions for operations whose operands have their locations.

use petri_assembler::m68000::{Mnemonic, Operand, Register, Size};
use petri_assembler::{Item, M68000};

use super::control::Branch;
use super::frame::Frame;
use super::is_scratch;
use crate::codegen::{BitSet, Chunk, Code, Ending, Inst, Liveness, Location, Op};
use crate::ir::Symbol;
use crate::link::{Line, Mark};
use crate::program::Whole;

/// No register of this kind was free for a value on its way.
pub enum Shortage {
    Data,
    Address,
}

pub type Result<T = ()> = std::result::Result<T, Shortage>;

pub struct Emitter<'a> {
    pub whole: &'a Whole,
    pub name: &'a str,
    pub frame: &'a Frame,
    pub lines: Vec<Line<M68000>>,
    /// For the instructions to come.
    pub mark: Mark,
    /// The registers that the operation at hand must leave alone.
    busy: BitSet,
    pub live_after: BitSet,
    /// The registers that hold values on their way.
    pub spares: BitSet,
}

/// The function's instructions, and the spare registers that they use.
pub fn emit(whole: &Whole, symbol: Symbol, code: &Code, frame: &Frame) -> Result<(Vec<Chunk<Branch>>, BitSet)> {
    let name = whole.label(symbol);
    let none = BitSet::default;
    let mut emitter = Emitter {
        whole,
        name,
        frame,
        lines: Vec::new(),
        mark: Mark::default(),
        busy: none(),
        live_after: none(),
        spares: none(),
    };
    let (liveness, (cfg, _)) = (Liveness::of_cells(code), code.graph());
    let mut chunks = Vec::new();
    for (id, block) in code.blocks.iter().enumerate() {
        let mut ending = Ending::Closed(Vec::new());
        let insts = block.insts.iter().zip(liveness.after_each(code, id)).filter(|_| cfg.is_reachable(id));
        for (position, (inst, live)) in insts.enumerate() {
            emitter.busy = live.clone();
            emitter.busy.extend(inst.uses().chain(inst.definitions()).filter_map(|reg| reg.cell()));
            emitter.live_after = live;
            let stores = |homes: &[(usize, Location)]| {
                homes.iter().map(|&(variable, at)| (variable, frame.store_of(at))).collect()
            };
            let depth = if inst.op == Op::Entry { 0 } else { frame.depth() - 4 };
            emitter.mark = Mark {
                place: inst.place,
                depth,
                before: stores(&inst.homes.before),
                during: stores(&inst.homes.during),
                stores: inst.stores(),
                ..Mark::default()
            };
            if position + 1 < block.insts.len() {
                emitter.operation(inst)?;
            } else {
                ending = emitter.ending(id, block, inst)?;
            }
        }
        chunks.push(Chunk {
            lines: std::mem::take(&mut emitter.lines),
            mark: emitter.mark.clone(),
            ending,
            frequency: block.frequency,
            panics: block.panics(),
        });
    }
    Ok((chunks, emitter.spares))
}

pub fn size(bits: u8) -> Size {
    match bits {
        8 => Size::Byte,
        16 => Size::Word,
        _ => Size::Long,
    }
}

pub fn immediate(number: impl Into<i64>) -> Operand {
    Operand::Immediate(number.into().into())
}

impl Emitter<'_> {
    pub fn put<const N: usize>(&mut self, mnemonic: Mnemonic, size: impl Into<Option<Size>>, operands: [Operand; N]) {
        let instruction = M68000 { mnemonic, size: size.into(), operands: operands.into() };
        // One operation may end by bringing a high word down, and the next begin by putting it back.
        if mnemonic == Mnemonic::Swap && self.last() == Some(&instruction) {
            self.lines.pop();
            self.mark.before = Default::default();
        } else {
            self.push(Item::Instruction(instruction));
        }
    }

    pub fn push(&mut self, item: Item<M68000>) {
        self.lines.push(Line { item, mark: self.mark.clone() });
        // The rest of an operation may find its sources changed.
        self.mark.before = Default::default();
    }

    pub fn last(&self) -> Option<&M68000> {
        if let Item::Instruction(last) = &self.lines.last()?.item { Some(last) } else { None }
    }

    /// A free register that costs nothing to use.
    pub fn cheap_spare(&mut self, address: bool) -> Option<Register> {
        self.take_spare(address, |emitter, cell| is_scratch(cell) || emitter.frame.written.contains(cell))
    }

    /// A register that is free until the end of the operation.
    pub fn spare(&mut self, address: bool) -> Result<Register> {
        let spare = self.cheap_spare(address).or_else(|| self.take_spare(address, |_, _| true));
        spare.ok_or(if address { Shortage::Address } else { Shortage::Data })
    }

    fn take_spare(&mut self, address: bool, suits: fn(&Self, usize) -> bool) -> Option<Register> {
        let cell = if address { 8..15 } else { 0..8 }.find(|&cell| !self.busy.contains(cell) && suits(self, cell))?;
        self.busy.insert(cell);
        self.spares.insert(cell);
        Some(Register(cell as u8))
    }

    fn operation(&mut self, inst: &Inst) -> Result {
        match &inst.op {
            Op::Entry => self.enter(),
            Op::Move => self.copy(&inst.sources[0], &inst.targets[0], size(inst.bits))?,
            Op::Swap => {
                let registers = [self.place(&inst.targets[0], Size::Long)?, self.place(&inst.targets[1], Size::Long)?];
                self.put(Mnemonic::Exg, None, registers);
            }
            Op::Call(call) => self.call(call, inst),
            _ => self.arithmetic(inst)?,
        }
        Ok(())
    }
}
