//! Entry, calls, returns and branches.

use petri_assembler::m68000::{Condition as Flags, Mnemonic, Operand, Register, Size};
use petri_assembler::{Expr, Item, M68000, Operator};

use super::emit::{Emitter, Result, immediate, size};
use super::operands::{address_register, data_register, register, signed};
use crate::codegen::{Arg, Block, Branching, Call, Ending, Inst, Op, Price, Prices, label};
use crate::ir::Condition;

#[derive(Clone, Copy)]
pub enum Branch {
    On(Flags),
    /// Decrements a register, and branches unless it was zero.
    Count(Register, Size),
}

fn instruction<const N: usize>(mnemonic: Mnemonic, size: Option<Size>, operands: [Operand; N]) -> M68000 {
    M68000 { mnemonic, size, operands: operands.into() }
}

impl Branching for Branch {
    type Instruction = M68000;
    const PRICES: Prices = Prices {
        branch: [Price { bytes: 2, taken: 10.0, passed: 8.0 }, Price { bytes: 4, taken: 10.0, passed: 12.0 }],
        jump: [Price { bytes: 2, taken: 10.0, passed: 0.0 }, Price { bytes: 4, taken: 10.0, passed: 0.0 }],
        byte: super::costs::BYTE_CYCLES,
    };

    fn bytes(instruction: &M68000) -> u32 {
        super::costs::bytes(instruction)
    }

    fn inverse(self) -> Option<Self> {
        if let Self::On(flags) = self { Some(Self::On(flags.inverse())) } else { None }
    }

    fn instructions(self, target: Expr) -> Vec<M68000> {
        let target = Operand::Absolute(target);
        let (counter, size) = match self {
            Self::On(flags) => return vec![instruction(Mnemonic::Branch(flags), None, [target])],
            Self::Count(counter, size) => (Operand::Register(counter), size),
        };
        let mut code =
            vec![instruction(Mnemonic::DecrementAndBranch(Flags::F), None, [counter.clone(), target.clone()])];
        // `dbra` counts only the low word, so the high word is brought up to date when that runs out.
        if size == Size::Long {
            code.push(instruction(Mnemonic::Clr, Some(Size::Word), [counter.clone()]));
            code.push(instruction(Mnemonic::Subq, Some(Size::Long), [immediate(1), counter]));
            code.push(instruction(Mnemonic::Branch(Flags::Cc), None, [target]));
        }
        code
    }

    fn jump(target: Expr) -> M68000 {
        instruction(Mnemonic::Bra, None, [Operand::Absolute(target)])
    }
}

fn flags(condition: Condition) -> Flags {
    use Flags::*;
    [Eq, Ne, Cs, Cc, Hi, Ls, Lt, Ge, Gt, Le][condition as usize]
}

impl Emitter<'_> {
    pub fn enter(&mut self) {
        match self.saved_registers() {
            Some(saved @ Operand::List(_)) => {
                self.put(Mnemonic::Movem, Size::Long, [saved, Operand::PreDecrement(Register::SP)])
            }
            Some(saved) => self.put(Mnemonic::Move, Size::Long, [saved, Operand::PreDecrement(Register::SP)]),
            None => {}
        }
        self.mark.depth = self.frame.depth() - 4 - self.frame.size;
        self.offset_address(Register::SP, -i64::from(self.frame.size), Register::SP);
        self.mark.depth += self.frame.size;
        if self.frame.guarded {
            self.put(
                Mnemonic::Cmp,
                Size::Long,
                [Operand::Immediate(Expr::symbol("__stack_limit")), Operand::Register(Register::SP)],
            );
            let roomy = format!("{}_has_room", self.name);
            self.put(Mnemonic::Branch(Flags::Ge), None, [Operand::Absolute(Expr::symbol(&*roomy))]);
            self.put(Mnemonic::Bsr, None, [Operand::Absolute(Expr::symbol(crate::program::STACK_OVERFLOW))]);
            self.push(Item::Label(roomy.as_str().into()));
        }
    }

    fn saved_registers(&self) -> Option<Operand> {
        let mask = Some(self.frame.saved()).filter(|&mask| mask != 0)?;
        Some(if mask.is_power_of_two() {
            Operand::Register(Register(mask.trailing_zeros() as u8))
        } else {
            Operand::List(mask)
        })
    }

    pub fn call(&mut self, call: &Call, inst: &Inst) {
        match (call.callee, inst.sources.last().and_then(register)) {
            (Some(callee), _) => {
                self.put(Mnemonic::Bsr, None, [Operand::Absolute(Expr::symbol(self.whole.label(callee)))])
            }
            (None, pointer) => {
                self.put(Mnemonic::Jsr, None, [Operand::Indirect(pointer.expect("the convention pins it"))])
            }
        }
    }

    fn leave(&mut self) {
        if self.frame.depth() == 4
            && let Some(Item::Instruction(M68000 { mnemonic: mnemonic @ (Mnemonic::Bsr | Mnemonic::Jsr), .. })) =
                self.lines.last_mut().map(|line| &mut line.item)
            && !self.frame.guarded
        {
            *mnemonic = if *mnemonic == Mnemonic::Bsr { Mnemonic::Bra } else { Mnemonic::Jmp };
            return;
        }
        self.offset_address(Register::SP, self.frame.size.into(), Register::SP);
        self.mark.depth -= self.frame.size;
        match self.saved_registers() {
            Some(saved @ Operand::List(_)) => {
                self.put(Mnemonic::Movem, Size::Long, [Operand::PostIncrement(Register::SP), saved])
            }
            Some(saved) => self.put(Mnemonic::Move, Size::Long, [Operand::PostIncrement(Register::SP), saved]),
            None => {}
        }
        self.mark.depth = 0;
        self.put(Mnemonic::Rts, None, []);
    }

    pub fn ending(&mut self, id: usize, block: &Block, inst: &Inst) -> Result<Ending<Branch>> {
        let branch = |branch, taken: usize| Ending::Branch {
            branch,
            taken: block.successors[taken],
            otherwise: block.successors[1 - taken],
            chance: block.chances[taken],
        };
        match inst.op {
            Op::Jump => return Ok(Ending::Jump(block.successors[0])),
            Op::Branch { condition, .. } => {
                return Ok(match self.take_decrement(inst).filter(|_| condition.is_equality()) {
                    Some(count) => {
                        self.lines.pop();
                        self.mark.before = Default::default();
                        branch(count, usize::from(condition == Condition::Equal))
                    }
                    None => branch(
                        Branch::On(self.compare(condition, [&inst.sources[0], &inst.sources[1]], size(inst.bits))?),
                        0,
                    ),
                });
            }
            Op::BranchOnBit { bit, set } => {
                self.test_bit(&inst.sources[0], bit, size(inst.bits))?;
                return Ok(branch(Branch::On(if set { Flags::Ne } else { Flags::Eq }), 0));
            }
            Op::BranchOnCarry { set } => {
                // A result on its way to its place has cleared C, but X still has the same bit.
                if self.last().is_none_or(|last| last.mnemonic == Mnemonic::Move) {
                    let spare = Operand::Register(self.spare(false)?);
                    self.put(Mnemonic::Subx, Size::Byte, [spare.clone(), spare]);
                }
                return Ok(branch(Branch::On(if set { Flags::Cs } else { Flags::Cc }), 0));
            }
            Op::Table => self.table(id, &inst.sources[0], &block.successors)?,
            Op::Return => self.leave(),
            _ => {}
        }
        Ok(Ending::Closed(block.successors.clone()))
    }

    /// The `dbra` that does the last instruction and this comparison with -1.
    fn take_decrement(&self, inst: &Inst) -> Option<Branch> {
        let (counter, size) = (data_register(&inst.sources[0])?, size(inst.bits));
        let decrement = instruction(Mnemonic::Subq, Some(size), [immediate(1), Operand::Register(counter)]);
        (size != Size::Byte && signed(&inst.sources[1]) == Some(-1) && self.last() == Some(&decrement))
            .then_some(Branch::Count(counter, size))
    }

    /// Whether the last instruction left N and Z as a test of this operand would.
    fn flags_describe(&self, operand: &Operand, size: Size) -> bool {
        use Mnemonic::*;
        self.last().is_some_and(|last| {
            let touches = |tested: &Operand| {
                tested == operand && !matches!(tested, Operand::PostIncrement(_) | Operand::PreDecrement(_))
            };
            let to_address = matches!(last.operands.last(), Some(Operand::Register(register)) if register.is_address());
            let subject = match last.mnemonic {
                Move => {
                    touches(&last.operands[1]) || matches!(operand, Operand::Register(_)) && touches(&last.operands[0])
                }
                Add | Addq | Sub | Subq | And | Or | Eor | Not | Neg | Ext | Lsl | Lsr | Asr | Rol | Ror => {
                    last.operands.last().is_some_and(touches)
                }
                _ => false,
            };
            let stable = matches!(
                operand,
                Operand::Register(_) | Operand::Displaced(_, Register::SP) | Operand::Indirect(Register::SP)
            );
            subject && stable && !to_address && last.size == Some(size)
        })
    }

    fn compare(&mut self, condition: Condition, [x, y]: [&Arg; 2], size: Size) -> Result<Flags> {
        if signed(y) == Some(0) {
            let tested = self.place(x, size)?;
            let by_sign = match condition {
                Condition::Less => Some(Flags::Mi),
                Condition::GreaterOrEqual => Some(Flags::Pl),
                _ => condition.is_equality().then(|| flags(condition)),
            };
            match (by_sign.filter(|_| self.flags_describe(&tested, size)), address_register(x)) {
                (Some(known), _) => return Ok(known),
                (None, Some(_)) => {
                    let spare = self.spare(false)?;
                    self.put(Mnemonic::Move, size.max(Size::Word), [tested, Operand::Register(spare)]);
                    if size == Size::Byte {
                        self.put(Mnemonic::Tst, size, [Operand::Register(spare)]);
                    }
                }
                (None, None) => self.put(Mnemonic::Tst, size, [tested]),
            }
            return Ok(flags(condition));
        }
        if [x, y].iter().all(|arg| arg.memory().is_some_and(|memory| memory.advance > 0)) {
            let operands = [self.source(y, size)?, self.source(x, size)?];
            self.put(Mnemonic::Cmpm, size, operands);
            return Ok(flags(condition));
        }
        // `cmpa` compares all 32 bits, whatever its size.
        let usable = |arg: &Arg| register(arg).filter(|register| !register.is_address() || size == Size::Long);
        if usable(x).is_none() && usable(y).is_some() {
            return self.compare(condition.swapped(), [y, x], size);
        }
        match usable(x) {
            Some(register) if register.is_address() && matches!(signed(y), Some(-0x8000..0x8000)) => {
                self.put(Mnemonic::Cmp, Size::Word, [immediate(signed(y).unwrap_or(0)), Operand::Register(register)]);
            }
            None if signed(y).is_some() && register(x).is_none() => {
                let operands = [self.source(y, size)?, self.place(x, size)?];
                self.put(Mnemonic::Cmp, size, operands);
            }
            register => {
                let register = register.map_or_else(|| self.loaded(x, size, false), Ok)?;
                let source = self.quick_source(y, size)?;
                self.put(Mnemonic::Cmp, size, [source, Operand::Register(register)]);
            }
        }
        Ok(flags(condition))
    }

    /// In memory, `btst` looks at one byte.
    fn test_bit(&mut self, tested: &Arg, bit: u8, size: Size) -> Result {
        let operand = match size == Size::Byte && register(tested).is_none() {
            true => self.place(tested, size)?,
            false => Operand::Register(self.loaded(tested, size, false)?),
        };
        self.put(Mnemonic::Btst, None, [immediate(bit), operand]);
        Ok(())
    }

    fn table(&mut self, id: usize, index: &Arg, targets: &[usize]) -> Result {
        let (spare, table) = (self.spare(false)?, format!("{}_table", label(self.name, id)));
        let (work, index) = (Operand::Register(spare), self.source(index, Size::Byte)?);
        let width = if self.frame.is_long { Size::Long } else { Size::Word };
        let entry = Operand::RelativeIndexed(Expr::symbol(&*table), spare, width);
        self.put(Mnemonic::Moveq, None, [immediate(0), work.clone()]);
        self.put(Mnemonic::Move, Size::Byte, [index, work.clone()]);
        (0..width.bytes() / 2).for_each(|_| self.put(Mnemonic::Add, Size::Word, [work.clone(), work.clone()]));
        self.put(Mnemonic::Move, width, [entry.clone(), work]);
        self.put(Mnemonic::Jmp, None, [entry]);
        self.push(Item::Label(table.as_str().into()));
        let distance =
            |&target: &usize| Expr::Symbol(label(self.name, target)).binary(Operator::Subtract, Expr::symbol(&*table));
        let entries: Vec<_> = targets.iter().map(|target| Item::Number(width.bytes(), distance(target))).collect();
        entries.into_iter().for_each(|entry| self.push(entry));
        Ok(())
    }
}
