//! The ways of doing each operation.

mod arithmetic;
mod branches;
mod calls;

use petri_assembler::nmos6502::Mnemonic::{self, *};

pub use calls::{POP, PUSH, SPILL_STACK};

use super::state::Register::{A, Y};
use super::state::{Cell, REGISTERS, Register};
use super::trial::{Mode, Step, Trial};
use crate::codegen::{Arg, BitSet, Carry, Inst, Op};
use crate::ir::Operand;

const COMPARES: [Mnemonic; 3] = [CMP, CPX, CPY];

fn cell_of(arg: &Arg) -> Option<Cell> {
    arg.cell().map(|cell| cell as Cell)
}

impl<'a> Trial<'a> {
    /// Does an instruction. Returns the branch to its first successor, if it has one.
    pub fn operation(&mut self, inst: &'a Inst, live_after: &'a BitSet) -> Option<Option<Mnemonic>> {
        let mut this = Operation { trial: self, inst, live_after };
        match &inst.op {
            Op::Entry => this.enter(),
            Op::Move => this.copy(),
            Op::Push | Op::Pop => this.stack(),
            Op::Add(carry) => this.add(*carry),
            Op::Sub(carry) => this.subtract(*carry),
            Op::And => this.logic(AND),
            Op::Or => this.logic(ORA),
            Op::Xor => this.logic(EOR),
            Op::ShiftOnce(shift, carry) => this.shift_once(*shift, *carry),
            Op::Shift(shift) => this.shift(*shift),
            Op::Ripple { step, from_carry } => this.ripple(*step, *from_carry),
            Op::Call(call) => this.call(call),
            Op::Branch { condition, borrows } => return this.compare(*condition, *borrows).map(Some),
            Op::BranchOnBit { bit, set } => return this.test_bit(*bit, *set).map(Some),
            Op::BranchOnStep { step, zero } => {
                return this
                    .in_memory(if *step > 0 { INC } else { DEC }, 1)
                    .map(|()| Some(if *zero { BEQ } else { BNE }));
            }
            Op::BranchOnCarry { set } => return Some(Some(if *set { BCS } else { BCC })),
            Op::Table => this.table(),
            Op::Return => this.fill_registers(&inst.sources).map(|()| self.implied(RTS)),
            Op::Jump | Op::Unreachable => Some(()),
            other => unreachable!("the 6502 has no {other:?}"),
        }?;
        Some(None)
    }
}

struct Operation<'t, 'a> {
    trial: &'t mut Trial<'a>,
    inst: &'a Inst,
    live_after: &'a BitSet,
}

impl<'a> std::ops::Deref for Operation<'_, 'a> {
    type Target = Trial<'a>;

    fn deref(&self) -> &Trial<'a> {
        self.trial
    }
}

impl<'a> std::ops::DerefMut for Operation<'_, 'a> {
    fn deref_mut(&mut self) -> &mut Trial<'a> {
        self.trial
    }
}

impl<'a> Operation<'_, 'a> {
    fn source(&self, position: usize) -> &'a Arg {
        &self.inst.sources[position]
    }

    /// Notes that the sources are in place. The registers of an address to write to are still needed.
    fn sources_are_read(&mut self) {
        if !self.inst.stores() {
            (self.needed, self.replaced) = (self.live_after, self.inst.targets.first().and_then(cell_of));
        }
    }

    /// Frees a register that holds a source for the result, and leaves the value in it.
    fn consume(&mut self, register: Register) -> Option<()> {
        self.sources_are_read();
        self.locked[register as usize] = false;
        self.release(register)
    }

    fn result_in(&mut self, register: Register) -> Option<()> {
        let inst = self.inst;
        let settles =
            |step: &&mut Step| matches!(step.mnemonic, ADC | SBC | ASL | LSR) && inst.carry() == Carry::default();
        if let (Some(variable), Some(last)) =
            (inst.targets.first().and_then(Arg::variable), self.trial.steps.last_mut().filter(settles))
        {
            last.leaves_carry = self.trial.around.carries[variable];
            self.trial.state.carry = last.leaves_carry;
        }
        inst.targets.first().map_or(Some(()), |target| self.assign(register, target))
    }

    /// Changes the first source in A.
    fn in_accumulator(&mut self, change: impl FnOnce(&mut Trial<'a>)) -> Option<()> {
        let source = self.source(0);
        self.load(A, source)?;
        self.consume(A)?;
        change(self);
        self.result_in(A)
    }

    /// Changes the first source where it is, if that is the target.
    fn in_memory(&mut self, mnemonic: Mnemonic, times: u8) -> Option<()> {
        let source = Some(self.source(0))
            .filter(|source| self.inst.targets.first().is_some_and(|target| source.is_same_place(target)))?;
        let mode =
            self.operand(source, A).filter(|mode| !matches!(mode, Mode::Pointer(_) | Mode::Absolute(_, Some(Y))))?;
        self.state.forget(|cell| Some(cell) == cell_of(source));
        (0..times).for_each(|_| self.put(mnemonic, mode));
        Some(())
    }

    /// `mnemonic` with one source in A and the other as its operand.
    fn combine(&mut self, mnemonic: Mnemonic, [x, y]: [&'a Arg; 2], carry: Option<bool>) -> Option<()> {
        self.hold(A, x)?;
        let mode = self.operand(y, A)?;
        self.consume(A)?;
        carry.into_iter().for_each(|carry| self.set_carry(carry));
        self.put(mnemonic, mode);
        self.result_in(A)
    }

    fn in_any_order(&mut self) -> [&'a Arg; 2] {
        let [x, y] = [self.source(0), self.source(1)];
        if !matches!(y, Arg::Constant(_)) && self.either() { [y, x] } else { [x, y] }
    }

    fn copy(&mut self) -> Option<()> {
        let (source, target) = (self.source(0), &self.inst.targets[0]);
        if matches!(source, Arg::Constant(Operand::Undefined(_))) {
            return Some(());
        }
        let register = self.choose(&REGISTERS);
        self.load(register, source)?;
        self.sources_are_read();
        let Some(cell) = cell_of(target) else { return self.assign(register, target) };
        if self.state[register].cell.is_some_and(|other| self.is_needed(other)) && self.either() {
            self.state.forget(|other| other == cell);
            self.store_cell(register, cell);
            return Some(());
        }
        self.secure(register)?;
        self.assign(register, target)
    }
}
