//! The ways of doing each operation.

use petri_assembler::nmos6502::Mnemonic::{self, *};

use super::state::Register::{A, X, Y};
use super::state::{Cell, Holding, REGISTERS, Register, State, Tested};
use super::trial::{Mode, Special, Trial};
use crate::codegen::{Arg, BitSet, Call, Carry, Inst, Op};
use crate::ir::{Condition, Operand, Shift};
use crate::mos6502::IN_REGISTERS;

/// petri-guest's routines for deep recursion.
pub const SPILL_STACK: &str = "petri_spill_stack";
pub const PUSH: &str = "petri_push";
const POP: &str = "petri_pop";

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
        if self.inst.targets.iter().all(|target| target.memory().is_none()) {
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

    fn logic(&mut self, mnemonic: Mnemonic) -> Option<()> {
        let sources = self.in_any_order();
        self.combine(mnemonic, sources, None)
    }

    fn add(&mut self, carry: Carry) -> Option<()> {
        let number = self.source(1).number().map(|number| number as i8);
        if let Some(step @ -4..=4) = number.filter(|_| carry == Carry::default()) {
            match self.choose(&[Some(A), Some(X), Some(Y), None]) {
                Some(A) => {}
                Some(index) => return self.step_index(index, step),
                None => return self.in_memory(if step > 0 { INC } else { DEC }, step.unsigned_abs()),
            }
        }
        // A carry that is known to be set can be part of a constant.
        if let Some(number) = number.filter(|&number| self.state.carry == Some(true) && !carry.takes && number != 0) {
            return self.in_accumulator(|trial| trial.put(ADC, Mode::Immediate((number as u8 - 1).into())));
        }
        let sources = self.in_any_order();
        self.combine(ADC, sources, (!carry.takes).then_some(false))
    }

    fn step_index(&mut self, index: Register, step: i8) -> Option<()> {
        let source = self.source(0);
        if self.state[index].cell.is_none() || self.state[index].cell != cell_of(source) {
            self.load(index, source)?;
        }
        self.sources_are_read();
        self.secure(index)?;
        let ahead = std::mem::take(&mut self.state[index]).ahead;
        self.count(index, step - ahead);
        self.result_in(index)
    }

    fn subtract(&mut self, carry: Carry) -> Option<()> {
        let [x, y] = [self.source(0), self.source(1)];
        if self.inst.targets.is_empty() && !carry.takes {
            return self.compare_in_any_register([x, y]);
        }
        // x - y is x + !y + 1, which suits a `y` that is in A already.
        if cell_of(y).is_some_and(|cell| self.state[A].is_exactly(cell)) && self.either() {
            self.locked[A as usize] = true;
            let mode = self.operand(x, A)?;
            self.consume(A)?;
            self.put(EOR, Mode::Immediate(0xff));
            if !carry.takes {
                self.set_carry(true);
            }
            self.put(ADC, mode);
            return self.result_in(A);
        }
        self.combine(SBC, [x, y], (!carry.takes).then_some(true))
    }

    fn shift_once(&mut self, shift: Shift, carry: Carry) -> Option<()> {
        let mnemonic = [[LSR, ROR], [ASL, ROL]][usize::from(shift == Shift::Left)][usize::from(carry.takes)];
        if shift == Shift::RightSigned {
            return self.in_accumulator(|trial| {
                trial.put(CMP, Mode::Immediate(0x80));
                trial.implied(ROR);
            });
        }
        let unused = self.inst.targets[0].cell().is_some_and(|cell| !self.live_after.contains(cell));
        if unused && mnemonic == ASL {
            let (register, source) = (self.choose(&REGISTERS), self.source(0));
            self.load(register, source)?;
            self.put(COMPARES[register as usize], Mode::Immediate(0x80));
            return Some(());
        }
        if self.either() { self.in_memory(mnemonic, 1) } else { self.in_accumulator(|trial| trial.implied(mnemonic)) }
    }

    fn shift(&mut self, shift: Shift) -> Option<()> {
        let count = self.source(1).number()?.min(8) as u8;
        self.in_accumulator(|trial| {
            let repeat = |trial: &mut Trial, mnemonic, times: u8| (0..times).for_each(|_| trial.implied(mnemonic));
            let with = |trial: &mut Trial, mnemonic, byte: u8| trial.put(mnemonic, Mode::Immediate(byte.into()));
            match (shift, count) {
                // Nine rotations go once round, with the carry.
                (Shift::Left, 6..) => {
                    repeat(trial, ROR, 9 - count);
                    with(trial, AND, 0xff_u8.unbounded_shl(count.into()));
                }
                (Shift::Right, 6..) => {
                    repeat(trial, ROL, 9 - count);
                    with(trial, AND, 0xff_u8.unbounded_shr(count.into()));
                }
                (Shift::Left, _) => repeat(trial, ASL, count),
                (Shift::Right, _) => repeat(trial, LSR, count),
                (Shift::RightSigned, 7..) => {
                    with(trial, ORA, 0x7f);
                    trial.put(BMI, Mode::Skip(1));
                    with(trial, LDA, 0);
                }
                (Shift::RightSigned, _) => {
                    repeat(trial, LSR, count);
                    with(trial, EOR, 0x80 >> count);
                    trial.set_carry(true);
                    with(trial, SBC, 0x80 >> count);
                }
                (Shift::RotateLeft, 7) => {
                    trial.implied(LSR);
                    trial.put(BCC, Mode::Skip(1));
                    with(trial, ORA, 0x80);
                }
                // Each `asl`, `adc #$80`, `rol` rotates by two.
                (Shift::RotateLeft, _) => {
                    for _ in 0..count / 2 {
                        trial.implied(ASL);
                        with(trial, ADC, 0x80);
                        trial.implied(ROL);
                    }
                    if count % 2 == 1 {
                        with(trial, CMP, 0x80);
                        trial.implied(ROL);
                    }
                }
            }
        })
    }

    fn ripple(&mut self, step: i8, from_carry: bool) -> Option<()> {
        let (lowest, higher) = self.inst.sources.split_at(usize::from(!from_carry));
        let modes: Vec<Mode> = higher.iter().map(|byte| self.operand(byte, A)).collect::<Option<_>>()?;
        self.state.forget(|cell| higher.iter().any(|byte| cell_of(byte) == Some(cell)));
        let (index, lowest) = (lowest.first().and_then(|_| self.choose(&[None, Some(X), Some(Y)])), lowest.first());
        let count_lowest = |this: &mut Self| match (index, lowest) {
            (Some(index), Some(byte)) => {
                this.load(index, byte).filter(|()| byte.cell().is_some())?;
                this.state[index] = Holding::default();
                this.count(index, step);
                this.assign(index, byte)
            }
            _ => this.in_memory(if step > 0 { INC } else { DEC }, 1),
        };
        let skip = match (lowest, step > 0) {
            (None, carries) => {
                if carries {
                    BCC
                } else {
                    BCS
                }
            }
            (Some(_), true) => count_lowest(self).map(|()| BNE)?,
            (Some(byte), false) => self.test(index.unwrap_or(A), byte).map(|()| BNE)?,
        };
        let cycles = self.cycles + 3;
        for (position, &mode) in modes.iter().enumerate() {
            self.put(if position == 0 { skip } else { BNE }, Mode::Skip(2 * (modes.len() - position) as u8 - 1));
            self.put(if step > 0 { INC } else { DEC }, mode);
        }
        (self.cycles, self.state.tested) = (cycles, Tested::Nothing);
        if lowest.is_some() && step < 0 { count_lowest(self) } else { Some(()) }
    }

    fn flags_describe(&self, arg: &Arg) -> bool {
        cell_of(arg).is_some_and(|cell| match self.state.tested {
            Tested::Register(register) => self.state[register].is_exactly(cell),
            tested => tested == Tested::Cell(cell),
        })
    }

    /// Sets N and Z by a byte, through `register` if they do not describe it already.
    fn test(&mut self, register: Register, arg: &'a Arg) -> Option<()> {
        if !self.flags_describe(arg) {
            self.load(register, arg)?;
            if arg.memory().is_none() && !self.flags_describe(arg) {
                self.put(COMPARES[register as usize], Mode::Immediate(0));
                (self.state.tested, self.state.carry) = (Tested::Register(register), Some(true));
            }
        }
        Some(())
    }

    fn compare_in_any_register(&mut self, [x, y]: [&'a Arg; 2]) -> Option<()> {
        let register = self.choose(&REGISTERS);
        self.hold(register, x)?;
        let mode = self.operand(y, register)?;
        self.put(COMPARES[register as usize], mode);
        Some(())
    }

    fn compare(&mut self, condition: Condition, borrows: bool) -> Option<Mnemonic> {
        let [x, y] = [self.source(0), self.source(1)];
        let holds = usize::from(matches!(condition, Condition::Equal | Condition::Below | Condition::Less));
        let (by_zero, by_carry, by_sign) = ([BNE, BEQ][holds], [BCS, BCC][holds], [BPL, BMI][holds]);
        if y.number() == Some(0) && !borrows && (condition.is_equality() || condition.is_signed()) {
            let register = self.choose(&REGISTERS);
            return self.test(register, x).map(|()| if condition.is_signed() { by_sign } else { by_zero });
        }
        match (condition.is_signed(), y.number()) {
            _ if condition.is_equality() => {
                let sources = self.in_any_order();
                self.compare_in_any_register(sources).map(|()| by_zero)
            }
            (false, _) if borrows => self.combine(SBC, [x, y], None).map(|()| by_carry),
            (false, _) => self.compare_in_any_register([x, y]).map(|()| by_carry),
            // With the sign bits flipped, signed order is unsigned order.
            (true, Some(number)) => self
                .in_accumulator(|trial| {
                    trial.put(EOR, Mode::Immediate(0x80));
                    trial.put(if borrows { SBC } else { CMP }, Mode::Immediate(number as u16 ^ 0x80));
                })
                .map(|()| by_carry),
            (true, None) => {
                self.combine(SBC, [x, y], (!borrows).then_some(true))?;
                self.put(BVC, Mode::Skip(1));
                self.put(EOR, Mode::Immediate(0x80));
                Some(by_sign)
            }
        }
    }

    fn test_bit(&mut self, bit: u8, set: bool) -> Option<Mnemonic> {
        let (source, set) = (self.source(0), usize::from(set));
        if bit >= 6 && self.either() {
            let mode = self.operand(source, X).filter(|mode| !matches!(mode, Mode::Immediate(_)))?;
            self.put(BIT, mode);
            return Some([[BVC, BVS], [BPL, BMI]][usize::from(bit - 6)][set]);
        }
        match bit {
            0 => self.in_accumulator(|trial| trial.implied(LSR)).map(|()| [BCC, BCS][set]),
            7 => self.test(A, source).map(|()| [BPL, BMI][set]),
            _ => self.in_accumulator(|trial| trial.put(AND, Mode::Immediate(1 << bit))).map(|()| [BEQ, BNE][set]),
        }
    }

    fn table(&mut self) -> Option<()> {
        let (index, source) = (self.choose(&[X, Y]), self.source(0));
        // Only A can be loaded through a pointer.
        if source.memory().is_some_and(|memory| !memory.base.is_empty()) {
            self.load(A, source)?;
            self.locked = [true, false, false];
            self.release(index)?;
            self.implied(if index == X { TAX } else { TAY });
            self.locked[index as usize] = true;
        } else {
            self.hold(index, source)?;
        }
        self.sources_are_read();
        self.flush_all(|_| false)?;
        for (high, cell) in [(false, 0), (true, 1)] {
            self.put(LDA, Mode::Special(Special::Table(high, index)));
            self.store_cell(A, crate::mos6502::POINTER_CELLS[0] + cell);
        }
        self.put(JMP, Mode::Special(Special::ThroughPointer));
        self.state = State::default();
        Some(())
    }

    fn receive(&mut self) {
        self.state = State::default();
        for (register, cell) in REGISTERS.into_iter().zip(self.inst.targets.iter().filter_map(cell_of)) {
            self.state[register] = Holding::of(cell, true);
        }
    }

    fn enter(&mut self) -> Option<()> {
        self.receive();
        if self.around.is_recursive {
            self.needed = self.live_after;
            self.release(X)?;
            self.implied(TSX);
            self.put(CPX, Mode::Special(Special::StackMargin));
            self.put(BCS, Mode::Skip(1));
            self.put(JSR, Mode::Routine(SPILL_STACK));
        }
        Some(())
    }

    /// Puts the first bytes in A, X and Y, and the others in their memory, as it does all that is live afterwards.
    fn fill_registers(&mut self, bytes: &'a [Arg]) -> Option<()> {
        let (live_after, results) = (self.live_after, &self.inst.targets);
        let in_registers =
            if self.inst.call().is_some_and(|call| call.callee.is_none()) { bytes.len() - 2 } else { bytes.len() }
                .min(IN_REGISTERS);
        let names = |args: &[Arg], cell| args.iter().any(|arg| cell_of(arg) == Some(cell));
        self.flush_all(|cell| {
            !names(&bytes[in_registers..], cell) && (!live_after.contains(cell.into()) || names(results, cell))
        })?;
        for register in self.choose(&[[X, Y, A], [A, X, Y], [Y, A, X]]) {
            match bytes[..in_registers].get(register as usize) {
                None | Some(Arg::Constant(Operand::Undefined(_))) => {}
                Some(byte) => self.hold(register, byte)?,
            }
        }
        Some(())
    }

    fn call(&mut self, call: &'a Call) -> Option<()> {
        let sources = &self.inst.sources;
        if call.callee.is_some_and(|callee| self.around.foreign_callees.contains(&callee)) {
            for byte in sources.iter().skip(IN_REGISTERS) {
                self.load(A, byte)?;
                self.put(STA, Mode::MainCell(cell_of(byte)?));
            }
        }
        self.fill_registers(sources)?;
        self.put(JSR, call.callee.map_or(Mode::Special(Special::IndirectCall), Mode::Function));
        self.receive();
        Some(())
    }

    /// The routines keep X and Y.
    fn stack(&mut self) -> Option<()> {
        let pushes = self.inst.op == Op::Push;
        if pushes {
            let source = self.source(0);
            self.load(A, source)?;
        } else {
            self.consume(A)?;
        }
        if self.around.saves_in_software {
            self.put(JSR, Mode::Routine(if pushes { PUSH } else { POP }));
        } else {
            self.implied(if pushes { PHA } else { PLA });
        }
        self.result_in(A)
    }
}
