//! A function's part of the stack. From the stack pointer up: outgoing arguments, spills, slots, saved registers, the
//! return address and incoming arguments.

use super::{SPARE, is_scratch};
use crate::codegen::{Arg, BitSet, Code, Inst, Location, Op};
use crate::ir::Slot;

use crate::link::Store;

pub struct Frame {
    /// The registers that the function writes.
    pub written: BitSet,
    /// Whether it checks for stack overflow on entry.
    pub guarded: bool,
    /// Whether it may be too long for jump tables of words.
    pub is_long: bool,
    /// The bytes below the saved registers.
    pub size: u32,
    pub slots: Vec<u32>,
    returns: bool,
    first_spill: u32,
    spare: u32,
}

impl Frame {
    pub fn new(code: &Code, slots: &[Slot], guarded: bool) -> Self {
        let args = code.insts().flat_map(Inst::args);
        let advanced =
            args.filter(|arg| arg.memory().is_some_and(|memory| memory.advance != 0)).flat_map(Arg::address_regs);
        let defined = code.insts().filter(|inst| inst.op != Op::Entry).flat_map(Inst::definitions);
        let defined: Vec<Location> = defined.chain(advanced).map(|reg| reg.at).collect();
        let mentioned = || code.insts().flat_map(Inst::uses).map(|reg| reg.at).chain(defined.iter().copied());
        let bytes = |number: fn(Location) -> Option<u16>| {
            mentioned().filter_map(number).max().map_or(0, |last| 4 * u32::from(last) + 4)
        };
        let first_spill = bytes(|at| if let Location::Outgoing(number) = at { Some(number) } else { None });
        let spare = first_spill
            + bytes(|at| if let (Location::Spill(number), false) = (at, at == SPARE) { Some(number) } else { None });
        let mut size = spare + if defined.contains(&SPARE) { 4 } else { 0 };
        // Small slots come first, within reach of short displacements.
        let mut order: Vec<usize> = (0..slots.len()).collect();
        order.sort_by_key(|&slot| slots[slot].size);
        let mut offsets = vec![0; slots.len()];
        for slot in order {
            offsets[slot] = size;
            size = size.saturating_add(slots[slot].size.next_multiple_of(2)).min(1 << 30);
        }
        let written = defined
            .iter()
            .filter_map(|at| if let Location::Cell(cell) = at { Some(usize::from(*cell)) } else { None })
            .collect();
        let returns = code.insts().any(|inst| inst.op == Op::Return);
        Self { written, guarded, is_long: false, size, slots: offsets, returns, first_spill, spare }
    }

    /// The registers to save, a bit each.
    pub fn saved(&self) -> u16 {
        self.written.iter().filter(|&cell| self.returns && !is_scratch(cell)).fold(0, |mask, cell| mask | 1 << cell)
    }

    /// All that a call of the function takes from the stack.
    pub fn depth(&self) -> u32 {
        self.size + 4 * self.saved().count_ones() + 4
    }

    /// The memory so far above the stack pointer.
    pub fn store(&self, offset: u32) -> Store {
        Store::Frame(i64::from(offset) - i64::from(self.depth()))
    }

    /// Where a debugger finds a location.
    pub fn store_of(&self, location: Location) -> Store {
        if let Location::Cell(cell) = location { Store::Register(cell) } else { self.store(self.offset(location)) }
    }

    /// Where the four bytes of a location start. A narrower value is in the last of them.
    pub fn offset(&self, location: Location) -> u32 {
        match location {
            SPARE => self.spare,
            Location::Outgoing(number) => 4 * u32::from(number),
            Location::Spill(number) => self.first_spill + 4 * u32::from(number),
            Location::Incoming(number) => self.depth() + 4 * u32::from(number),
            Location::Cell(_) | Location::Unassigned => unreachable!("{location:?} is not in the frame"),
        }
    }
}
