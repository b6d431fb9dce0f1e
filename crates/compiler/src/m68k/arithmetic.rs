//! Arithmetic, logic, shifts and extensions.

use petri_assembler::m68000::{Mnemonic, Operand, Register, Size};

use super::emit::{Emitter, Result, immediate, size};
use super::operands::{address_register, data_register, in_register, mentions, register, signed};
use crate::codegen::{Arg, Carry, Inst, Op};
use crate::ir::Shift;

impl Emitter<'_> {
    pub fn arithmetic(&mut self, inst: &Inst) -> Result {
        let (size, target) = (size(inst.bits), &inst.targets[0]);
        let (mut x, mut y) = (&inst.sources[0], inst.sources.get(1).unwrap_or(&inst.sources[0]));
        // The first source is copied to the target, so it had best be there already, or be the one in memory.
        let rank = |arg: &Arg| match arg {
            _ if arg.is_same_place(target) => 0,
            _ if register(target).is_some_and(|target| mentions(arg, target)) => 1,
            Arg::Memory(_) => 2,
            Arg::Constant(_) if matches!(inst.op, Op::And | Op::Or) && matches!(signed(arg), Some(-128..128)) => 3,
            _ if address_register(arg).is_some() => 4,
            Arg::Reg(_) => 5,
            Arg::Constant(_) => 6,
        };
        if matches!(inst.op, Op::Add(_) | Op::And | Op::Or | Op::Xor | Op::MulWide { .. }) && rank(y) < rank(x) {
            (x, y) = (y, x);
        }
        let alone = inst.carry() == Carry::default();
        match inst.op {
            Op::Add(_) | Op::Sub(_)
                if alone
                    && size != Size::Byte
                    && let Some(to) = address_register(target).filter(|&to| !mentions(y, to) || x == y) =>
            {
                self.address_arithmetic(matches!(inst.op, Op::Add(_)), [x, y], to, size)
            }
            Op::AddWord if let Some(to) = address_register(target).filter(|&to| !mentions(y, to)) => {
                self.load(x, to, Size::Long)?;
                self.apply(Mnemonic::Add, Size::Word, y, to)
            }
            Op::AddWord => {
                let spare = self.spare(true)?;
                self.load(x, spare, Size::Long)?;
                self.apply(Mnemonic::Add, Size::Word, y, spare)?;
                self.copy(&in_register(spare), target, size)
            }
            Op::Sub(_) if alone && signed(x) == Some(0) => {
                self.compute(target, Some((y, size)), None, size, |this, work| {
                    this.put(Mnemonic::Neg, size, [Operand::Register(work)]);
                    Ok(())
                })
            }
            Op::Add(_) | Op::Sub(_) | Op::And | Op::Or | Op::Xor => self.two_operands(inst, [x, y]),
            Op::Shift(shift) => {
                self.compute(target, Some((x, size)), Some(y), size, |this, work| this.shift(shift, size, y, work))
            }
            Op::ShiftOnce(shift, carry) => self.compute(target, Some((x, size)), None, size, |this, work| {
                let work = Operand::Register(work);
                match (shift, carry.takes) {
                    (Shift::Left, takes) => {
                        this.put(if takes { Mnemonic::Addx } else { Mnemonic::Add }, size, [work.clone(), work])
                    }
                    (_, true) => this.put(Mnemonic::Roxr, size, [immediate(1), work]),
                    _ => this.put(shift_mnemonic(shift), size, [immediate(1), work]),
                }
                Ok(())
            }),
            Op::Extend { from, signed } => self.extend(x, target, self::size(from), size, signed),
            Op::Join => self.compute(target, Some((y, Size::Word)), Some(x), size, |this, work| {
                if signed(y) != Some(0) {
                    this.put(Mnemonic::Swap, None, [Operand::Register(work)]);
                }
                if signed(x) == Some(0) {
                    this.put(Mnemonic::Clr, Size::Word, [Operand::Register(work)]);
                    return Ok(());
                }
                this.apply(Mnemonic::Move, Size::Word, x, work)
            }),
            Op::MulWide { signed } | Op::DivNarrow { signed } => {
                let (mnemonic, first) = match (matches!(inst.op, Op::MulWide { .. }), signed) {
                    (true, true) => (Mnemonic::Muls, Size::Word),
                    (true, false) => (Mnemonic::Mulu, Size::Word),
                    (false, true) => (Mnemonic::Divs, Size::Long),
                    (false, false) => (Mnemonic::Divu, Size::Long),
                };
                self.compute(target, Some((x, first)), Some(y), size, |this, work| {
                    this.apply(mnemonic, Size::Word, y, work)
                })
            }
            _ => unreachable!("the 68000 has no {:?}", inst.op),
        }
    }

    /// Runs `work` on a data register that starts out as `first` and ends up in the target, and that `second` does not need.
    fn compute(
        &mut self,
        target: &Arg,
        first: Option<(&Arg, Size)>,
        second: Option<&Arg>,
        size: Size,
        work: impl FnOnce(&mut Self, Register) -> Result,
    ) -> Result {
        let is_free = |register: &Register| second.is_none_or(|second| !mentions(second, *register));
        let dying = first
            .and_then(|(first, _)| data_register(first))
            .filter(|&first| !self.live_after.contains(first.0.into()) && !mentions(target, first));
        let register =
            data_register(target).filter(is_free).or(dying.filter(is_free)).map_or_else(|| self.spare(false), Ok)?;
        self.spares.insert(register.0.into());
        let mut target = target.clone();
        if let Some((first, size)) = first {
            let mut first = first.clone();
            // Memory that is read and then written moves its pointer only once.
            if let (true, Arg::Memory(read), Arg::Memory(written)) = (first == target, &mut first, &mut target) {
                if read.advance > 0 { read.advance = 0 } else { written.advance = 0 }
            }
            self.load(&first, register, size)?;
        }
        work(self, register)?;
        self.copy(&in_register(register), &target, size)
    }

    /// `mnemonic source,register`
    fn apply(&mut self, mnemonic: Mnemonic, size: Size, source: &Arg, register: Register) -> Result {
        let source = match mnemonic {
            Mnemonic::Move | Mnemonic::Add | Mnemonic::Sub => self.source(source, size)?,
            _ => self.data_source(source, size)?,
        };
        self.put(mnemonic, size, [source, Operand::Register(register)]);
        Ok(())
    }

    fn address_arithmetic(&mut self, adds: bool, [x, y]: [&Arg; 2], to: Register, size: Size) -> Result {
        if let Some(number) = signed(y).filter(|_| adds) {
            let base = address_register(x).map_or_else(|| self.load(x, to, size).map(|()| to), Ok)?;
            self.offset_address(base, number, to);
            return Ok(());
        }
        self.load(x, to, size)?;
        self.apply(if adds { Mnemonic::Add } else { Mnemonic::Sub }, size, y, to)
    }

    fn two_operands(&mut self, inst: &Inst, [x, y]: [&Arg; 2]) -> Result {
        let (size, target) = (size(inst.bits), &inst.targets[0]);
        let in_memory = register(target).is_none() && !inst.carry().takes;
        if x.is_same_place(target) && (in_memory || data_register(target).is_some()) {
            return self.combine(inst, y, target);
        }
        if inst.op == Op::And && size == Size::Long && matches!(signed(y), Some(0xff | 0xffff)) && x.memory().is_none()
        {
            return self.extend(x, target, if signed(y) == Some(0xff) { Size::Byte } else { Size::Word }, size, false);
        }
        self.compute(target, Some((x, size)), Some(y), size, |this, work| this.combine(inst, y, &in_register(work)))
    }

    /// Combines `y` into a data register or memory.
    fn combine(&mut self, inst: &Inst, y: &Arg, into: &Arg) -> Result {
        let (mut size, carry, in_data) = (size(inst.bits), inst.carry(), data_register(into).is_some());
        let number = signed(y);
        let mnemonic = match (&inst.op, number) {
            (Op::Add(_), _) if carry.takes => Mnemonic::Addx,
            (Op::Sub(_), _) if carry.takes => Mnemonic::Subx,
            (Op::Add(_), Some(1..=8)) => Mnemonic::Addq,
            (Op::Add(_), Some(-8..=-1)) if !carry.gives => Mnemonic::Subq,
            (Op::Sub(_), Some(1..=8)) => Mnemonic::Subq,
            (Op::Add(_), _) => Mnemonic::Add,
            (Op::Sub(_), _) => Mnemonic::Sub,
            (Op::And, _) => Mnemonic::And,
            (Op::Or, _) => Mnemonic::Or,
            (_, Some(-1)) => Mnemonic::Not,
            _ => Mnemonic::Eor,
        };
        let source = match (mnemonic, number) {
            (Mnemonic::Not, _) => {
                let target = self.place(into, size)?;
                self.put(mnemonic, size, [target]);
                return Ok(());
            }
            (Mnemonic::Addq | Mnemonic::Subq, Some(number)) => immediate(number.abs()),
            (Mnemonic::Addx | Mnemonic::Subx, _) => Operand::Register(self.loaded(y, size, false)?),
            // A mask that leaves the high word alone needs only a word.
            (Mnemonic::And, Some(number @ -0x10000..0)) | (Mnemonic::Or | Mnemonic::Eor, Some(number @ 0..0x10000))
                if in_data && size == Size::Long =>
            {
                size = Size::Word;
                immediate(number as i16)
            }
            (_, Some(_)) => self.quick_source(y, size)?,
            _ if !in_data || mnemonic == Mnemonic::Eor => Operand::Register(self.loaded(y, size, false)?),
            (Mnemonic::Add | Mnemonic::Sub, _) => self.source(y, size)?,
            _ => self.data_source(y, size)?,
        };
        let target = self.place(into, size)?;
        self.put(mnemonic, size, [source, target]);
        Ok(())
    }

    fn extend(&mut self, x: &Arg, target: &Arg, from: Size, to: Size, sign: bool) -> Result {
        if let Some(register) = address_register(target).filter(|_| sign && from == Size::Word) {
            return self.apply(Mnemonic::Move, from, x, register);
        }
        let in_place = data_register(target).is_some_and(|target| mentions(x, target));
        if !sign && !in_place {
            return self.compute(target, None, None, to, |this, work| {
                this.put(Mnemonic::Moveq, None, [immediate(0), Operand::Register(work)]);
                this.apply(Mnemonic::Move, from, x, work)
            });
        }
        self.compute(target, Some((x, from)), None, to, |this, work| {
            let work = Operand::Register(work);
            match (sign, from, to) {
                (true, ..) => [Size::Word, Size::Long]
                    .into_iter()
                    .filter(|&step| from < step && step <= to)
                    .for_each(|step| this.put(Mnemonic::Ext, step, [work.clone()])),
                (false, Size::Byte, _) => {
                    this.put(Mnemonic::And, Size::Word, [immediate(0xff), work.clone()]);
                    if to == Size::Long {
                        this.put(Mnemonic::Ext, to, [work]);
                    }
                }
                _ => {
                    this.put(Mnemonic::Swap, None, [work.clone()]);
                    this.put(Mnemonic::Clr, Size::Word, [work.clone()]);
                    this.put(Mnemonic::Swap, None, [work]);
                }
            }
            Ok(())
        })
    }

    fn shift(&mut self, shift: Shift, size: Size, count: &Arg, register: Register) -> Result {
        let work = || Operand::Register(register);
        let Some(mut count) = count.number().map(|count| count as i64) else {
            let count = self.loaded(count, Size::Byte, false)?;
            self.put(shift_mnemonic(shift), size, [Operand::Register(count), work()]);
            return Ok(());
        };
        let bits = 8 * i64::from(size.bytes());
        match (shift, size) {
            (Shift::RotateLeft, _) => {
                if size == Size::Long && (9..24).contains(&(count % 32)) {
                    self.put(Mnemonic::Swap, None, [work()]);
                    count += 16;
                }
                let count = count % bits;
                if count <= bits / 2 {
                    self.shift_fixed(Mnemonic::Rol, size, count, register)
                } else {
                    self.shift_fixed(Mnemonic::Ror, size, bits - count, register)
                }
            }
            (Shift::RightSigned, _) if count >= bits - 1 => {
                self.put(Mnemonic::Add, size, [work(), work()]);
                self.put(Mnemonic::Subx, size, [work(), work()]);
            }
            (Shift::Left, Size::Long) if count >= 16 => {
                self.shift(shift, Size::Word, &fixed_count(count - 16), register)?;
                self.put(Mnemonic::Swap, None, [work()]);
                self.put(Mnemonic::Clr, Size::Word, [work()]);
            }
            (Shift::Right, Size::Long) if count >= 16 => {
                self.put(Mnemonic::Clr, Size::Word, [work()]);
                self.put(Mnemonic::Swap, None, [work()]);
                self.shift(shift, Size::Word, &fixed_count(count - 16), register)?;
            }
            (Shift::RightSigned, Size::Long) if count >= 16 => {
                self.put(Mnemonic::Swap, None, [work()]);
                self.shift(shift, Size::Word, &fixed_count(count - 16), register)?;
                self.put(Mnemonic::Ext, Size::Long, [work()]);
            }
            // A short rotation the other way, and a mask.
            (Shift::Left | Shift::Right, _)
                if 2 * (bits - count) + if size == Size::Long { 16 } else { 8 } < 2 * count && count < bits =>
            {
                let left = shift == Shift::Left;
                self.shift_fixed(if left { Mnemonic::Ror } else { Mnemonic::Rol }, size, bits - count, register);
                let all = (1_i64 << bits) - 1;
                self.put(
                    Mnemonic::And,
                    size,
                    [immediate(if left { all << count & all } else { all >> count }), work()],
                );
            }
            (Shift::Left, _) if count == 1 || count == 2 && size != Size::Long => {
                (0..count).for_each(|_| self.put(Mnemonic::Add, size, [work(), work()]))
            }
            _ => self.shift_fixed(shift_mnemonic(shift), size, count, register),
        }
        Ok(())
    }

    fn shift_fixed(&mut self, mnemonic: Mnemonic, size: Size, count: i64, register: Register) {
        for done in (0..count).step_by(8) {
            self.put(mnemonic, size, [immediate((count - done).min(8)), Operand::Register(register)]);
        }
    }
}

fn fixed_count(count: i64) -> Arg {
    Arg::Constant(crate::ir::Operand::int(8, count as u128))
}

fn shift_mnemonic(shift: Shift) -> Mnemonic {
    match shift {
        Shift::Left => Mnemonic::Lsl,
        Shift::Right => Mnemonic::Lsr,
        Shift::RightSigned => Mnemonic::Asr,
        Shift::RotateLeft => Mnemonic::Rol,
    }
}
