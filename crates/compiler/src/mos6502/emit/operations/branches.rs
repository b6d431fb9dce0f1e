//! Comparisons, tests of bits, and jump tables.

use petri_assembler::nmos6502::Mnemonic::{self, *};

use super::{COMPARES, Operation, cell_of};
use crate::codegen::Arg;
use crate::ir::Condition;
use crate::mos6502::emit::state::Register::{A, X, Y};
use crate::mos6502::emit::state::{REGISTERS, Register, State, Tested};
use crate::mos6502::emit::trial::{Mode, Special};

impl<'a> Operation<'_, 'a> {
    fn flags_describe(&self, arg: &Arg) -> bool {
        cell_of(arg).is_some_and(|cell| match self.state.tested {
            Tested::Register(register) => self.state[register].is_exactly(cell),
            tested => tested == Tested::Cell(cell),
        })
    }

    /// Sets N and Z by a byte, through `register` if they do not describe it already.
    pub(super) fn test(&mut self, register: Register, arg: &'a Arg) -> Option<()> {
        if !self.flags_describe(arg) {
            self.load(register, arg)?;
            if arg.memory().is_none() && !self.flags_describe(arg) {
                self.put(COMPARES[register as usize], Mode::Immediate(0));
                (self.state.tested, self.state.carry) = (Tested::Register(register), Some(true));
            }
        }
        Some(())
    }

    pub(super) fn compare_in_any_register(&mut self, [x, y]: [&'a Arg; 2]) -> Option<()> {
        let register = self.choose(&REGISTERS);
        self.hold(register, x)?;
        let mode = self.operand(y, register)?;
        self.put(COMPARES[register as usize], mode);
        Some(())
    }

    pub(super) fn compare(&mut self, condition: Condition, borrows: bool) -> Option<Mnemonic> {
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

    pub(super) fn test_bit(&mut self, bit: u8, set: bool) -> Option<Mnemonic> {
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

    pub(super) fn table(&mut self) -> Option<()> {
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
}
