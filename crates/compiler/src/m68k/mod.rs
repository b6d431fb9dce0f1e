//! The 68000 back end.
//!
//! Arguments travel in d0, d1, d2, a0 and a1, and then on the stack; results likewise. A function that is only called
//! by name gets its pointers in the address registers. Those five registers are the caller's to save, but a caller
//! knows which of them its callee really changes.

mod advance;
mod arithmetic;
mod constants;
mod control;
mod costs;
mod emit;
mod frame;
mod gemdos;
mod link;
mod lower;
mod model;
mod operands;
mod select;

use std::collections::HashMap;

use petri_assembler::{Item, M68000};

pub use link::link;
pub use lower::CPU;

use crate::codegen::validate::validate;
use crate::codegen::{self, BitSet, Chunk, Code, Location, Reg};
use crate::ir::{Slot, Symbol};
use crate::link::{Line, Store};
use crate::program::Whole;
use control::Branch;
use emit::Shortage;
use frame::Frame;

/// The registers of the calling convention, in order, as cells.
const SCRATCH: [u16; 5] = [0, 1, 2, 8, 9];
/// Holds one value of a cycle of moves. The frame gives it a place if it is used.
const SPARE: Location = Location::Spill(u16::MAX);

/// So many instructions, of at most ten bytes each, lie within reach of a signed word.
const MAX_SHORT_FUNCTION: usize = 3200;

/// How often allocation starts again with more variables split. Those that it splits push others out.
const SPLITS: usize = 2;

/// A finished function.
struct Compiled {
    lines: Vec<Line<M68000>>,
    /// The registers that it saves, a bit each.
    saved: u16,
    /// Where each slot is, if it has not been moved to be aligned.
    slots: Vec<Option<Store>>,
    /// The scratch registers that it and its callees change.
    clobbers: BitSet,
    /// The bytes of stack that it takes itself.
    stack: u32,
}

/// Compiles callees before their callers.
fn compile(whole: &Whole, checks_stack: bool) -> Result<HashMap<Symbol, Compiled>, String> {
    let mut compiled = HashMap::new();
    for &symbol in whole.calls.components.iter().flatten() {
        let code = select::select(whole, symbol, &compiled);
        let guarded = checks_stack && whole.calls.checks_stack(symbol);
        let function = finish(whole, symbol, code, guarded);
        compiled
            .insert(symbol, function.map_err(|cause| format!("{}: {cause}", whole.module.symbols.rust_name(symbol)))?);
    }
    Ok(compiled)
}

/// A function in instructions, but not yet in order.
struct Draft {
    code: Code,
    frame: Frame,
    chunks: Vec<Chunk<Branch>>,
}

fn finish(whole: &Whole, symbol: Symbol, mut selected: Code, guarded: bool) -> Result<Compiled, String> {
    let (function, mut best) = (&whole.module.functions[&symbol], Draft::new(whole, symbol, &selected, guarded)?);
    let mut split = BitSet::default();
    for _ in 0..SPLITS {
        let mut misplaced = best.misplaced();
        split.iter().for_each(|variable| misplaced.remove(variable));
        if !codegen::split_at_loops(&mut selected, &misplaced) {
            break;
        }
        split.union(&misplaced);
        match Draft::new(whole, symbol, &selected, guarded)? {
            other if other.cost() < best.cost() => best = other,
            _ => break,
        }
    }
    let Draft { code, frame, chunks } = best;
    let lines = codegen::lay_out(whole.label(symbol), chunks);
    let mut clobbers: BitSet = frame.written.iter().filter(|&cell| is_scratch(cell)).collect();
    clobbers.union(&code.clobbered_by_calls());
    validate(function, &code, &lines, &mut model::Cpu::new(whole, symbol, &frame, &lines, &clobbers))?;
    let slot = |(slot, &at): (&Slot, &u32)| (slot.align <= 2).then(|| frame.store(at));
    let slots = function.slots.iter().zip(&frame.slots).map(slot).collect();
    Ok(Compiled { lines, slots, saved: frame.saved(), clobbers, stack: frame.depth() })
}

impl Draft {
    /// Allocates with every register, and again with fewer for as long as the emitter runs out of spare ones.
    fn new(whole: &Whole, symbol: Symbol, selected: &Code, guarded: bool) -> Result<Self, String> {
        let function = &whole.module.functions[&symbol];
        let returns = selected.insts().any(|inst| inst.op == codegen::Op::Return);
        let mut registers = costs::Registers { reserved: BitSet::default(), returns };
        loop {
            let mut code = selected.clone();
            codegen::allocate(&mut code, &registers);
            codegen::note_homes(&mut code, &function.locals);
            codegen::sequence_moves(&mut code, SPARE, true);
            codegen::check(&code)?;
            code.tidy();
            codegen::flatten_diamonds(&mut code);
            advance::merge_steps(&mut code);
            let mut frame = Frame::new(&code, &function.slots, guarded);
            // Spare registers join the saved ones, which moves the arguments, so the last round must add none.
            let bank = loop {
                let length = |chunks: &[Chunk<Branch>]| chunks.iter().map(|it| it.lines.len() + 3).sum::<usize>();
                match emit::emit(whole, symbol, &code, &frame) {
                    Ok((_, written)) if !frame.written.includes(&written) => frame.written.union(&written),
                    Ok((chunks, _)) if length(&chunks) > MAX_SHORT_FUNCTION && !frame.is_long => frame.is_long = true,
                    Ok((chunks, _)) => return Ok(Self { code, frame, chunks }),
                    Err(Shortage::Data) => break 3..8,
                    Err(Shortage::Address) => break 10..15,
                }
            };
            let next = bank.rev().find(|&cell| !registers.reserved.contains(cell));
            registers.reserved.insert(next.ok_or("an instruction needs more registers than there are")?);
        }
    }

    /// The variables that are in the frame, and the bytes in address registers.
    fn misplaced(&self) -> BitSet {
        let regs = self.code.blocks.iter().flat_map(|block| block.arriving.iter().copied());
        let regs = regs.chain(self.code.insts().flat_map(|inst| inst.uses().chain(inst.definitions())));
        let misplaced = |reg: Reg| {
            let variable = &self.code.variables[reg.variable?];
            let is_awkward = reg.cell().is_none_or(|cell| cell >= 8 && variable.bits == 8);
            reg.variable.filter(|_| is_awkward && variable.pinned.is_none() && variable.constant.is_none())
        };
        regs.filter_map(misplaced).collect()
    }

    /// A guess at the cycles of a call, and at what its bytes are worth.
    fn cost(&self) -> f64 {
        let lines = self.chunks.iter().flat_map(|chunk| chunk.lines.iter().map(|line| (&line.item, chunk.frequency)));
        let cost = |(item, frequency): (&Item<M68000>, f32)| match item {
            Item::Instruction(it) => {
                frequency * costs::cycles(it) as f32 + costs::BYTE_CYCLES * costs::bytes(it) as f32
            }
            _ => 0.0,
        };
        lines.map(cost).map(f64::from).sum()
    }
}

fn is_scratch(cell: usize) -> bool {
    SCRATCH.contains(&(cell as u16))
}
