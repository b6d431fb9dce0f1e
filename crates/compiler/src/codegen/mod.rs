//! What the two back ends share: machine-level code, register allocation with its checker, and block layout.
//!
//! Each value gets one [`Location`] for its whole life. Both CPUs work on memory directly, so a value without a
//! register needs no reloads: the emitters take any mix of locations, constants and memory.

mod allocate;
mod carries;
mod check;
mod diamonds;
mod fold;
mod homes;
mod interference;
mod layout;
mod live_ranges;
mod liveness;
mod moves;
mod select;
pub mod validate;

pub use allocate::{Costs, Machine, allocate};
pub use check::check;
pub use diamonds::flatten_diamonds;
pub use fold::{fold_loads, fold_stores};
pub use homes::{Homes, note_homes};
pub use layout::{Branching, Chunk, Ending, Price, Prices, label, lay_out, panics_label};
pub use live_ranges::split_at_loops;
pub use liveness::Liveness;
pub use moves::sequence_moves;
pub use select::{Context, Selector, select};

use crate::analysis::{Cfg, Loops};
pub use crate::bit_set::BitSet;
use crate::ir::{BlockId, Condition, Operand, Place, Shift, Symbol};

/// A function as machine operations.
#[derive(Clone)]
pub struct Code {
    pub blocks: Vec<Block>,
    pub variables: Vec<Variable>,
    /// Variables that make a pointer, low byte first, and so need neighbouring cells.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Default)]
pub struct Variable {
    pub bits: u8,
    /// What it is in the IR. One that lives within a block may be nothing there.
    pub stands_for: Option<Operand>,
    /// Where a calling convention wants it.
    pub pinned: Option<Location>,
    /// The constant that it holds, which takes its place if it gets no register.
    pub constant: Option<Operand>,
    /// Whether only the low half of it is right, since nothing looks at the rest.
    pub is_partial: bool,
    /// The 6502's carry once it has been worked out in A, if that is certain.
    pub carry: Option<bool>,
    /// The loop in which it may have a location of its own, since it is merged only with others of that loop.
    pub own_loop: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// A register of the 68000, or a byte of the 6502's zero page or of the memory that it overflows into.
    Cell(u16),
    /// Four bytes of the 68000's frame.
    Spill(u16),
    /// An argument on the stack, as the caller sees it.
    Outgoing(u16),
    /// An argument on the stack, as the callee sees it.
    Incoming(u16),
    Unassigned,
}

/// A variable, and its location once it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    /// `None` in the moves that allocation adds, which carry whatever is there.
    pub variable: Option<usize>,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arg {
    Reg(Reg),
    /// Never an [`Operand::Value`].
    Constant(Operand),
    Memory(Box<Memory>),
}

/// The memory at `offset + base + index`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    /// A constant. With a base on the 6502, it is a small number that is added to the index.
    pub offset: Operand,
    /// None, a register of the 68000, or the two bytes of a 6502 pointer.
    pub base: Vec<Arg>,
    pub index: Option<Arg>,
    pub index_bits: u8,
    pub bytes: u8,
    pub volatile: bool,
    /// Whether the 6502 must touch no other address on the way.
    pub is_exact: bool,
    /// Whether the base moves past the access: after it if positive, before it if negative.
    pub advance: i8,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    /// The width of the operation.
    pub bits: u8,
    pub sources: Vec<Arg>,
    pub targets: Vec<Arg>,
    pub place: Place,
    pub homes: Homes,
}

/// An operation's place in a chain of limbs. Nothing between the links of a chain changes the carry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Carry {
    pub takes: bool,
    pub gives: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Defines the parameters.
    Entry,
    Move,
    /// Reads all sources, then writes all targets. Allocation turns it into moves and a `Moved`.
    ParallelMove,
    /// Does nothing, but tells the checker that the targets should now hold what the sources held.
    Moved,
    /// Exchanges its two targets.
    Swap,
    Push,
    Pop,
    Add(Carry),
    /// Without a target, it only compares.
    Sub(Carry),
    /// Adds a signed word to a long.
    AddWord,
    And,
    Or,
    Xor,
    /// The second source is the count.
    Shift(Shift),
    /// Shifts by one bit.
    ShiftOnce(Shift, Carry),
    Extend {
        from: u8,
        signed: bool,
    },
    Join,
    MulWide {
        signed: bool,
    },
    DivNarrow {
        signed: bool,
    },
    /// Adds `step`, which is 1 or -1, to the bytes of a number in place: always, or as the carry says.
    Ripple {
        step: i8,
        from_carry: bool,
    },
    /// The sources are the arguments, and then the callee's address if it is not named.
    Call(Box<Call>),
    /// Uses its sources, and keeps accesses to memory on their side of it.
    Barrier,
    /// The rest end a block. This one leads to its only successor.
    Jump,
    /// Leads to the first successor if the comparison of the two sources holds.
    Branch {
        condition: Condition,
        borrows: bool,
    },
    /// Leads to the first successor if a bit of the source is as `set` says.
    BranchOnBit {
        bit: u8,
        set: bool,
    },
    /// Adds 1 or -1 to a byte of the 6502's memory, and leads to the first successor if `zero` tells the result.
    BranchOnStep {
        step: i8,
        zero: bool,
    },
    /// Leads to the first successor if the carry is as `set` says.
    BranchOnCarry {
        set: bool,
    },
    Table,
    Return,
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Option<Symbol>,
    /// The cells that do not survive.
    pub clobbers: BitSet,
    /// Whether the callee can come back into this function, so that the caller must save what it needs.
    pub reenters: bool,
}

#[derive(Clone)]
pub struct Block {
    /// The last one ends the block.
    pub insts: Vec<Inst>,
    pub successors: Vec<BlockId>,
    pub frequency: f32,
    /// The chance of each successor.
    pub chances: Vec<f32>,
    /// The variables that are live at its start, once they have their locations.
    pub arriving: Vec<Reg>,
}

impl Reg {
    pub fn of(variable: usize) -> Self {
        Self { variable: Some(variable), at: Location::Unassigned }
    }

    pub fn cell(self) -> Option<usize> {
        if let Location::Cell(cell) = self.at { Some(cell.into()) } else { None }
    }
}

impl Arg {
    pub fn at(at: Location) -> Self {
        Self::Reg(Reg { variable: None, at })
    }

    pub fn variable(&self) -> Option<usize> {
        self.reg()?.variable
    }

    pub fn reg(&self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(*reg) } else { None }
    }

    pub fn cell(&self) -> Option<usize> {
        self.reg()?.cell()
    }

    pub fn number(&self) -> Option<u128> {
        if let Self::Constant(constant) = self { constant.number() } else { None }
    }

    pub fn memory(&self) -> Option<&Memory> {
        if let Self::Memory(memory) = self { Some(memory) } else { None }
    }

    /// The registers that make up the address, if this is memory.
    pub fn address_regs(&self) -> impl Iterator<Item = Reg> {
        self.memory().into_iter().flat_map(|memory| memory.base.iter().chain(&memory.index)).filter_map(Self::reg)
    }

    /// The registers that reading this needs.
    pub fn regs(&self) -> impl Iterator<Item = Reg> {
        self.reg().into_iter().chain(self.address_regs())
    }

    /// Whether both are the same place once locations are assigned.
    pub fn is_same_place(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Reg(a), Self::Reg(b)) => a.at == b.at && (a.at != Location::Unassigned || a == b),
            (Self::Memory(a), Self::Memory(b)) => a == b && !a.volatile,
            _ => false,
        }
    }

    /// Calls `visit` on this argument, or on the parts of its address.
    pub fn visit_leaves(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Memory(memory) => memory.base.iter_mut().chain(&mut memory.index).for_each(visit),
            leaf => visit(leaf),
        }
    }
}

impl Inst {
    pub fn new(op: Op, bits: u8, sources: Vec<Arg>, targets: Vec<Arg>) -> Self {
        Self { op, bits, sources, targets, place: Place::default(), homes: Homes::default() }
    }

    pub fn uses(&self) -> impl Iterator<Item = Reg> {
        let sources = self.sources.iter().flat_map(Arg::regs).chain(self.targets.iter().flat_map(Arg::address_regs));
        sources.filter(|_| self.op != Op::Moved)
    }

    pub fn definitions(&self) -> impl Iterator<Item = Reg> {
        self.targets.iter().filter_map(Arg::reg).filter(|_| self.op != Op::Moved)
    }

    pub fn stores(&self) -> bool {
        self.targets.iter().any(|target| target.memory().is_some())
    }

    pub fn args(&self) -> impl Iterator<Item = &Arg> {
        self.sources.iter().chain(&self.targets)
    }

    pub fn args_mut(&mut self) -> impl Iterator<Item = &mut Arg> {
        self.sources.iter_mut().chain(&mut self.targets)
    }

    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.op { Some(call) } else { None }
    }

    pub fn carry(&self) -> Carry {
        match self.op {
            Op::Add(carry) | Op::Sub(carry) | Op::ShiftOnce(_, carry) => carry,
            Op::Branch { borrows: takes, .. } | Op::Ripple { from_carry: takes, .. } => Carry { takes, gives: false },
            Op::BranchOnCarry { .. } => Carry { takes: true, gives: false },
            _ => Carry::default(),
        }
    }
}

impl Code {
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn graph(&self) -> (Cfg, Loops) {
        let cfg = Cfg::new(self.blocks.iter().map(|block| block.successors.clone()).collect());
        let loops = Loops::of(&cfg);
        (cfg, loops)
    }

    /// The cells that calls destroy, except for calls that never come back.
    pub fn clobbered_by_calls(&self) -> BitSet {
        let returning =
            self.blocks.iter().filter(|block| block.insts.last().is_some_and(|last| last.op != Op::Unreachable));
        let mut cells = BitSet::default();
        returning.flat_map(|block| &block.insts).filter_map(Inst::call).for_each(|call| cells.union(&call.clobbers));
        cells
    }

    pub fn add_variable(&mut self, variable: Variable) -> Arg {
        self.variables.push(variable);
        Arg::Reg(Reg::of(self.variables.len() - 1))
    }

    /// Drops what only the checker needed, and leads edges past the blocks that this leaves empty.
    pub fn tidy(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !matches!(inst.op, Op::Moved | Op::Barrier)));
        let onward: Vec<_> =
            self.blocks.iter().map(|block| (block.insts[0].op == Op::Jump).then(|| block.successors[0])).collect();
        for successor in self.blocks.iter_mut().flat_map(|block| &mut block.successors) {
            *successor =
                std::iter::successors(Some(*successor), |&block| onward[block]).take(8).last().unwrap_or(*successor);
        }
    }
}

impl Block {
    /// Whether it is a rare dead end.
    pub fn panics(&self) -> bool {
        self.frequency < 0.01 && self.insts.last().is_some_and(|last| last.op == Op::Unreachable)
    }

    /// Adds an instruction before the one that ends the block.
    pub fn append(&mut self, inst: Inst) {
        self.insts.insert(self.insts.len() - 1, inst);
    }
}
