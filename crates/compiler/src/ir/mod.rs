//! The compiler's own intermediate form: SSA over integers, with block parameters in place of phis. It knows no CPU.
//!
//! Every value is 8, 16, 32, 64 or 128 bits wide. Pointers and floats are integers, and a truth value is a byte that
//! holds 0 or 1. Lowering splits wide integers, and one instruction may then work on several *limbs*, least significant
//! first: an `Add` with two results takes the two limbs of one number and then the two of the other.
//!
//! A value whose instruction breaks its promise may be anything. That is harmless for as long as nothing depends on it.

mod builder;
mod definitions;
mod evaluate;
mod function;
mod locals;
mod module;
mod operand;
mod range;
mod repair;
pub mod text;
mod verify;
mod writer;

pub use builder::Builder;
pub use definitions::Definitions;
pub use evaluate::{address_of, evaluate, evaluate_condition, join, pieces, spread};
pub use function::{Function, Signature, Slot};
pub use locals::{Binding, Event, Limb, Locals};
pub use module::{AT, Assembly, Columns, Module, Relocation, Static, Symbol, Symbols, ZERO_PAGE};
pub use operand::{Address, Base, Numbering, Operand, Value, mask, sign_extend};
pub use range::Range;
pub use verify::{Stage, verify};
pub use writer::Writer;

pub use crate::source::Place;

/// An index into [`Function::blocks`]. Block 0 is the entry, and its parameters are the function's.
pub type BlockId = usize;
/// An instruction's block, and its position there.
pub type Site = (BlockId, usize);

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// The place of the exit.
    pub place: Place,
}

/// It cannot be compared, since that would let its place affect the code.
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Vec<Operand>,
    pub results: Vec<Value>,
    pub promises: Promises,
    pub place: Place,
}

/// What the source guarantees of a sum, a difference, a product, a quotient or a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Promises {
    pub no_unsigned_wrap: bool,
    pub no_signed_wrap: bool,
    /// Of a quotient or a right shift, that nothing is left over.
    pub is_exact: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    /// A pointer and a distance in bytes. Unless it wraps, it promises to stay in the pointer's object, or just past its end.
    Offset {
        wraps: bool,
    },
    /// A number as a pointer, which may be to any object or to none.
    ToPointer,
    Add,
    Sub,
    Mul,
    /// The double-width product.
    MulWide {
        signed: bool,
    },
    Div {
        signed: bool,
    },
    Rem {
        signed: bool,
    },
    /// Divides by a number of half the width. The high half is the remainder, and the low half the quotient.
    DivNarrow {
        signed: bool,
    },
    And,
    Or,
    Xor,
    /// The last argument is the count, a byte.
    Shift(Shift),
    ZeroExtend,
    SignExtend,
    Truncate,
    /// Joins a low and a high half.
    Join,
    Compare(Condition),
    /// The second argument if the first is not zero, else the third.
    Select,
    /// The argument is the address, in the access's form.
    Load(Access),
    /// A byte of one of the compiler's own tables, at an address in the form [`Form::Indexed`].
    LookUp,
    /// The value, then the address.
    Store(Access),
    /// The target, the source and the size in bytes.
    MemCopy {
        access: Access,
        may_overlap: bool,
    },
    /// The target, a byte and the size.
    MemFill(Access),
    /// The limbs of the callee's address, then the arguments. `callee_limbs` tells where one ends.
    Call {
        signature: Box<Signature>,
        callee_limbs: u8,
        reach: Reach,
    },
    /// `black_box`: may read and write any memory, and lets its arguments escape.
    Barrier,
    /// Prints the module's message of this number, with the arguments in it, and ends the program.
    Panic(usize),
}

/// What a call through a pointer can lead to, beside assembly and ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Any function of its signature whose address is taken, unless that wants a pointer where the call passes what is
    /// certainly an integer. There is a bit for each such argument.
    /// One from a vtable is also one that a constant has at that `offset`.
    Rust { integers: u32, offset: Option<u32> },
    /// Nothing else: the pointer has been compared with every such function.
    Foreign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    Right,
    RightSigned,
    RotateLeft,
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub volatile: bool,
    /// What the address is known to be a multiple of.
    pub align: u32,
    pub form: Form,
    /// Whether it is known to be in the object whose address is among its parts.
    pub is_inside: bool,
}

/// The parts that an address comes in. Only lowering makes the forms with several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Whole,
    /// A base, in limbs or not, and a byte to add. All bytes of the access lie within 256 of the base.
    Indexed,
    /// A constant, then up to two signed numbers to add.
    Displaced,
    /// A base, in limbs or not, for an access beside which the CPU must make no other.
    Exact,
}

impl Promises {
    pub fn and(self, other: Self) -> Self {
        Self {
            no_unsigned_wrap: self.no_unsigned_wrap && other.no_unsigned_wrap,
            no_signed_wrap: self.no_signed_wrap && other.no_signed_wrap,
            is_exact: self.is_exact && other.is_exact,
        }
    }
}

impl Access {
    pub const BYTES: Self = Self { volatile: false, align: 1, form: Form::Whole, is_inside: false };

    pub fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Below,
    AboveOrEqual,
    Above,
    BelowOrEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump(Edge),
    /// Compares the first half of `args` with the second, and takes the first edge if the condition holds.
    Branch {
        condition: Condition,
        args: Vec<Operand>,
        edges: [Edge; 2],
    },
    /// Takes the edge of the matching case. The last edge is the default.
    Switch {
        value: Operand,
        cases: Vec<u128>,
        edges: Vec<Edge>,
    },
    /// Takes the edge that a byte numbers.
    Table {
        index: Operand,
        edges: Vec<Edge>,
    },
    Return(Vec<Operand>),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: BlockId,
    pub args: Vec<Operand>,
}

impl Edge {
    pub fn to(to: BlockId) -> Self {
        Self { to, args: Vec::new() }
    }
}

impl Condition {
    /// The condition that holds when this one fails.
    pub fn inverse(self) -> Self {
        use Condition::*;
        [NotEqual, Equal, AboveOrEqual, Below, BelowOrEqual, Above, GreaterOrEqual, Less, LessOrEqual, Greater]
            [self as usize]
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Self {
        use Condition::*;
        [Equal, NotEqual, Above, BelowOrEqual, Below, AboveOrEqual, Greater, LessOrEqual, Less, GreaterOrEqual]
            [self as usize]
    }

    /// The same order on unsigned numbers.
    pub fn unsigned(self) -> Self {
        use Condition::*;
        [Equal, NotEqual, Below, AboveOrEqual, Above, BelowOrEqual, Below, AboveOrEqual, Above, BelowOrEqual]
            [self as usize]
    }

    pub fn is_signed(self) -> bool {
        self != self.unsigned()
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

impl Op {
    pub const OFFSET: Self = Self::Offset { wraps: false };

    /// Whether the results follow from the arguments alone.
    pub fn is_pure(&self) -> bool {
        self.access().is_none() && !matches!(self, Self::Call { .. } | Self::Barrier | Self::Panic(_))
    }

    pub fn access(&self) -> Option<Access> {
        match *self {
            Self::Load(access) | Self::Store(access) | Self::MemCopy { access, .. } | Self::MemFill(access) => {
                Some(access)
            }
            _ => None,
        }
    }

    /// Whether it reads or writes memory in a way that no chip or handler is meant to see.
    pub fn is_plain_access(&self) -> bool {
        self.access().is_some_and(|access| !access.volatile)
    }

    /// Whether it must run even if nothing uses its results.
    pub fn has_effect(&self) -> bool {
        !self.is_pure() && !matches!(self, Self::Load(Access { volatile: false, .. }))
    }

    /// Whether it may run where the program would not have run it.
    pub fn can_speculate(&self) -> bool {
        self.is_pure() && !matches!(self, Self::Div { .. } | Self::Rem { .. } | Self::DivNarrow { .. })
    }

    pub fn is_commutative(&self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::MulWide { .. } | Self::And | Self::Or | Self::Xor)
    }
}

impl Inst {
    /// An instruction without a place of its own. It goes with the one before it.
    pub fn new(op: Op, args: Vec<Operand>, results: Vec<Value>) -> Self {
        Self { op, args, results, promises: Promises::default(), place: Place::default() }
    }

    pub fn copy(result: Value, from: Operand) -> Self {
        Self::new(Op::Copy, vec![from], vec![result])
    }

    /// The address of a load or a store, if it is in one piece, with the number of bytes there.
    pub fn address(&self) -> Option<(Operand, u8)> {
        match (&self.op, self.args.as_slice()) {
            (Op::Load(Access { form: Form::Whole, .. }), &[address]) => Some((address, self.results[0].bits / 8)),
            (Op::Store(Access { form: Form::Whole, .. }), &[value, address]) => Some((address, value.bits() / 8)),
            _ => None,
        }
    }

    /// The small positive constant that it adds, if it promises not to wrap.
    pub fn rise(&self) -> Option<i64> {
        let stays = self.op == Op::OFFSET || self.op == Op::Add && self.promises.no_unsigned_wrap;
        let step = self.args.get(1).filter(|_| stays && self.results.len() == 1)?.signed_number()?;
        (1..0x8000).contains(&step).then_some(step as i64)
    }

    /// The address that a store, a copy or a fill writes to.
    pub fn target(&self) -> Option<&Operand> {
        match self.op {
            Op::Store(_) => self.args.get(1),
            Op::MemCopy { .. } | Op::MemFill(_) => self.args.first(),
            _ => None,
        }
    }

    /// Gives a load or a store another address.
    pub fn set_address(&mut self, form: Form, parts: &[Operand]) {
        if let Op::Load(access) | Op::Store(access) = &mut self.op {
            access.form = form;
            self.args.splice(1 - self.results.len().., parts.iter().copied());
        }
    }

    /// Gives a call other arguments and results.
    pub fn set_call(&mut self, args: impl IntoIterator<Item = Operand>, results: Vec<Value>) {
        self.args.splice(1.., args);
        if let Op::Call { signature, .. } = &mut self.op {
            signature.params = self.args[1..].iter().map(|arg| arg.bits()).collect();
            signature.results = results.iter().map(|result| result.bits).collect();
        }
        self.results = results;
    }

    /// The function or routine that this instruction calls by name.
    pub fn direct_callee(&self) -> Option<Symbol> {
        match (&self.op, self.args.first()) {
            (Op::Call { .. }, Some(Operand::Address(Address { base: Base::Symbol(callee), offset: 0, .. }))) => {
                Some(*callee)
            }
            _ => None,
        }
    }

    /// The same, if the call passes and expects just what `expected` says, as inlining needs.
    pub fn callee_with(&self, expected: &Signature) -> Option<Symbol> {
        self.direct_callee().filter(|_| matches!(&self.op, Op::Call { signature, .. } if **signature == *expected))
    }
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch { edges, .. } => edges,
            Self::Switch { edges, .. } | Self::Table { edges, .. } => edges,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    /// The operands that the exit itself looks at.
    pub fn args(&self) -> &[Operand] {
        match self {
            Self::Branch { args, .. } | Self::Return(args) => args,
            Self::Switch { value, .. } | Self::Table { index: value, .. } => std::slice::from_ref(value),
            Self::Jump(_) | Self::Unreachable => &[],
        }
    }

    fn parts_mut(&mut self) -> (&mut [Operand], &mut [Edge]) {
        match self {
            Self::Jump(edge) => (&mut [], std::slice::from_mut(edge)),
            Self::Branch { args, edges, .. } => (args, edges),
            Self::Switch { value, edges, .. } | Self::Table { index: value, edges } => {
                (std::slice::from_mut(value), edges)
            }
            Self::Return(args) => (args, &mut []),
            Self::Unreachable => (&mut [], &mut []),
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        self.parts_mut().1
    }

    /// The exit's own operands and those on its edges.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.args().iter().chain(self.edges().iter().flat_map(|edge| &edge.args))
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let (args, edges) = self.parts_mut();
        args.iter_mut().chain(edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

impl Block {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.insts.iter().flat_map(|inst| &inst.args).chain(self.exit.operands())
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).chain(self.exit.operands_mut())
    }

    /// Whether it does nothing but start a standard panic, which shows no memory of the program's.
    pub fn only_panics(&self) -> bool {
        self.insts
            .split_last()
            .is_some_and(|(last, rest)| matches!(last.op, Op::Panic(_)) && rest.iter().all(|it| it.op.is_pure()))
    }

    /// Takes the exit out, into a block of its own.
    pub fn take_exit(&mut self) -> Self {
        Self { exit: std::mem::take(&mut self.exit), place: self.place, ..Self::default() }
    }

    /// Replaces each value, where it is defined and where it is used.
    pub fn rename(&mut self, mut new: impl FnMut(Value) -> Value) {
        let results = self.insts.iter_mut().flat_map(|inst| &mut inst.results);
        self.params.iter_mut().chain(results).for_each(|value| *value = new(*value));
        self.operands_mut().for_each(|operand| *operand = operand.value().map_or(*operand, |value| new(value).into()));
    }

    /// The parameters and the results of the instructions.
    pub fn definitions(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.results)).copied()
    }
}
