//! Chooses the 6502's instructions, and with them what A, X and Y hold.
//!
//! A result stays in its register, and is stored to its cell only when that register is needed or the cell is read
//! from memory. `operations` lists the ways of doing each operation, `search` finds the cheapest sequence, and `joins`
//! settles the registers where paths meet.

mod joins;
mod operations;
mod search;
mod state;
mod trial;

use petri_assembler::nmos6502::{Mnemonic, Operand};
use petri_assembler::{Expr, Item, Mos6502, Name};

use super::POINTER_CELLS;
use super::addresses::{Addresses, trampoline};
use crate::codegen::{self, Arg, Branching, Chunk, Code, Ending, Inst, Location, Op, Price, Prices, label};
use crate::ir::{self, Address, Symbol};
use crate::link::{Line, Mark, Store};
use search::{Problem, Solved};
use state::{Constants, Register, State};
use trial::{Mode, Special, Step, Surroundings};

pub use operations::{POP, PUSH, SPILL_STACK};
pub use state::Claim;

/// `stack_margin` is the room on the CPU's stack that the function checks for, if it does. Returns what is claimed
/// for the start of each block too.
pub fn emit(
    addresses: &Addresses,
    symbol: Symbol,
    code: &Code,
    stack_margin: Option<usize>,
) -> (Vec<Line<Mos6502>>, Vec<Claim>) {
    let (whole, context) = (addresses.whole, addresses.contexts[&symbol]);
    let limbs = code
        .insts()
        .flat_map(Inst::args)
        .flat_map(|arg| [Some(arg), arg.memory().and_then(|memory| memory.index.as_ref())]);
    let mut constants: Vec<_> = limbs
        .filter_map(|arg| if let Arg::Constant(limb @ ir::Operand::Address(_)) = arg? { Some(*limb) } else { None })
        .collect();
    constants.sort_unstable();
    constants.dedup();
    let cells = code.insts().flat_map(|inst| inst.uses().chain(inst.definitions())).filter_map(|reg| reg.cell());
    let callees = code.insts().filter_map(Inst::call).filter_map(|call| call.callee);
    let around = Surroundings {
        constants: Constants(constants),
        in_zero_page: cells.filter(|&cell| addresses.placement.in_zero_page(context, cell)).collect(),
        carries: code.variables.iter().map(|variable| variable.carry).collect(),
        foreign_callees: callees
            .filter(|callee| addresses.contexts.get(callee).is_some_and(|&other| other != context))
            .collect(),
        checks_stack: stack_margin.is_some(),
        saves_in_software: super::stack::saves_in_software(code),
    };
    let problem = Problem::new(code, &around, if whole.module.functions[&symbol].compact { 4.0 } else { 0.5 });
    let plan = joins::plan(&problem);
    let mut writer = Writer {
        addresses,
        symbol,
        name: whole.label(symbol),
        around: &around,
        stack_margin: stack_margin.unwrap_or(0),
        labels: code.blocks.len(),
    };

    let empty = |frequency| Chunk {
        lines: Vec::new(),
        mark: Mark::default(),
        ending: Ending::Closed(Vec::new()),
        frequency,
        panics: false,
    };
    let mut chunks: Vec<Chunk<Mnemonic>> = code.blocks.iter().map(|block| empty(block.frequency)).collect();
    let mut states: Vec<State> = plan.joins.iter().map(|state| state.unwrap_or_default()).collect();
    for solved in plan.trees.values().flat_map(|tree| &tree.blocks) {
        let (id, block) = (solved.block, &code.blocks[solved.block]);
        let last = &block.insts[block.insts.len() - 1];
        // One more than the steps, for the branch after them.
        let mut marks = writer.marks(&block.insts, solved);
        let (mark, plain) = (marks.pop().unwrap_or_default(), Mark { place: last.place, ..Mark::default() });
        let mut lines = writer.lines(id, &solved.steps, marks);
        let mut edge = |edge: usize| {
            let next = block.successors[edge];
            let state = problem.after_branch((id, solved.branch, solved.state), edge);
            let Some(wanted) = &plan.joins[next] else {
                states[next] = state;
                return next;
            };
            let (steps, _) = problem.conform(state, next, wanted);
            chunks.push(Chunk {
                lines: writer.lines(id, &steps, vec![plain.clone(); steps.len()]),
                mark: plain.clone(),
                ending: Ending::Jump(next),
                frequency: block.frequency * block.chances[edge],
                panics: false,
            });
            chunks.len() - 1
        };
        let ending = match (solved.branch, &last.op) {
            (Some(branch), _) => {
                Ending::Branch { branch, taken: edge(0), otherwise: edge(1), chance: block.chances[0] }
            }
            (_, Op::Jump) => Ending::Jump(edge(0)),
            (_, last) => {
                if *last == Op::Table {
                    lines.extend(writer.table(id, &block.successors).into_iter().map(Line::from));
                }
                Ending::Closed(block.successors.clone())
            }
        };
        chunks[id] = Chunk { lines, ending, mark, frequency: block.frequency, panics: block.panics() };
    }
    (codegen::lay_out(writer.name, chunks), states.iter().map(|state| state.claim(&around.constants)).collect())
}

impl Branching for Mnemonic {
    type Instruction = Mos6502;
    const PRICES: Prices = Prices {
        branch: [Price { bytes: 2, taken: 3.0, passed: 2.0 }, Price { bytes: 5, taken: 5.0, passed: 3.0 }],
        jump: [Price { bytes: 3, taken: 3.0, passed: 0.0 }; 2],
        byte: 1.0,
    };

    fn bytes(instruction: &Mos6502) -> u32 {
        match &instruction.operand {
            Operand::None => 1,
            Operand::Immediate(_) | Operand::IndirectX(_) | Operand::IndirectY(_) => 2,
            Operand::Direct(Expr::Number(..0x100)) => 2,
            _ if instruction.mnemonic.inverse().is_some() => 2,
            _ => 3,
        }
    }

    fn certain(lines: &[Line<Mos6502>]) -> Option<Self> {
        use Mnemonic::*;
        let mut has_own_zero_flag = true;
        for line in lines.iter().rev() {
            let Item::Instruction(Mos6502 { mnemonic, operand }) = &line.item else { return None };
            match (mnemonic, operand) {
                (LDA | LDX | LDY, Operand::Immediate(Expr::Number(number))) if has_own_zero_flag => {
                    return Some(if *number == 0 { BEQ } else { BNE });
                }
                (CLC, _) => return Some(BCC),
                (SEC, _) => return Some(BCS),
                (STA | STX | STY, _) => {}
                (LDA | LDX | LDY | TAX | TAY | TXA | TYA | INX | INY | DEX | DEY, _) => has_own_zero_flag = false,
                _ => return None,
            }
        }
        None
    }

    fn inverse(self) -> Option<Self> {
        use Mnemonic::*;
        let pairs = [[BCC, BCS], [BEQ, BNE], [BMI, BPL], [BVC, BVS]];
        pairs.into_iter().find(|pair| pair.contains(&self)).map(|pair| pair[usize::from(pair[0] == self)])
    }

    fn instructions(self, target: Expr) -> Vec<Mos6502> {
        vec![Mos6502 { mnemonic: self, operand: Operand::Direct(target) }]
    }

    fn jump(target: Expr) -> Mos6502 {
        Mos6502 { mnemonic: Mnemonic::JMP, operand: Operand::Direct(target) }
    }
}

/// Turns steps into instructions.
struct Writer<'a> {
    addresses: &'a Addresses<'a>,
    symbol: Symbol,
    name: &'a str,
    around: &'a Surroundings,
    stack_margin: usize,
    labels: usize,
}

fn indexed(address: Expr, index: Option<Register>) -> Operand {
    match index {
        Some(Register::X) => Operand::IndexedX(address),
        Some(_) => Operand::IndexedY(address),
        None => Operand::Direct(address),
    }
}

impl Writer<'_> {
    /// A mark for each step of a block, and for what follows them.
    fn marks(&self, insts: &[Inst], solved: &Solved) -> Vec<Mark> {
        let context = self.addresses.contexts[&self.symbol];
        let stores = |homes: &[(usize, Location)], state: State| {
            let store = |&(variable, at): &(usize, Location)| {
                let Location::Cell(cell) = at else { return None };
                let in_memory = || Store::Memory(self.addresses.cell(context, cell.into()));
                Some((
                    variable,
                    if state.is_dirty(cell) { Store::Register(state.holder(cell)? as u16) } else { in_memory() },
                ))
            };
            homes.iter().filter_map(store).collect()
        };
        let mut marks: Vec<Mark> = Vec::new();
        let ends = solved.starts.iter().map(|start| start.0).skip(1).chain([solved.steps.len() + 1]);
        for ((inst, &(start, state)), end) in
            insts.iter().zip(&solved.starts).zip(ends).filter(|((_, start), end)| start.0 < *end)
        {
            marks.resize(end, Mark { place: inst.place, stores: inst.stores(), ..Mark::default() });
            marks[start].before = stores(&inst.homes.before, state);
            marks[end - 1].during = stores(&inst.homes.during, State::default());
        }
        marks
    }

    fn lines(&mut self, block: usize, steps: &[Step], marks: Vec<Mark>) -> Vec<Line<Mos6502>> {
        let (mut lines, mut depth): (Vec<Line<Mos6502>>, u32) = (Vec::new(), 0);
        let mut landings: Vec<(usize, Name)> = Vec::new();
        for (position, (step, mark)) in steps.iter().zip(marks).enumerate() {
            let operand = match step.mode {
                Mode::Skip(count) => {
                    self.labels += 1;
                    let landing = Name::from(format!("{}@skip{}", self.name, self.labels));
                    landings.push((position + usize::from(count), landing.clone()));
                    Operand::Direct(Expr::Symbol(landing))
                }
                mode => self.operand(block, mode),
            };
            let mark = Mark { depth, leaves_carry: step.leaves_carry, ..mark };
            depth = depth + u32::from(step.mnemonic == Mnemonic::PHA) - u32::from(step.mnemonic == Mnemonic::PLA);
            match lines.last_mut().map(|line| &mut line.item) {
                Some(Item::Instruction(Mos6502 { mnemonic: call @ Mnemonic::JSR, .. }))
                    if step.mnemonic == Mnemonic::RTS =>
                {
                    *call = Mnemonic::JMP
                }
                _ => lines.push(Line { item: Item::Instruction(Mos6502 { mnemonic: step.mnemonic, operand }), mark }),
            }
            let landed = landings.extract_if(.., |landing| landing.0 == position);
            lines.extend(landed.map(|landing| Item::Label(landing.1).into()));
        }
        lines
    }

    fn operand(&self, block: usize, mode: Mode) -> Operand {
        let context = self.addresses.contexts[&self.symbol];
        let cell = |cell: u16| self.addresses.cell(context, cell.into());
        match mode {
            Mode::Implied | Mode::Skip(_) => Operand::None,
            Mode::Immediate(byte @ ..256) => Operand::Immediate(i64::from(byte).into()),
            Mode::Immediate(number) => {
                let limb = self.around.constants.0[usize::from(number) - 256];
                let address = Box::new(self.addresses.constant(self.symbol, limb));
                Operand::Immediate(if matches!(limb, ir::Operand::Address(Address { shift: 0, .. })) {
                    Expr::LowByte(address)
                } else {
                    Expr::HighByte(address)
                })
            }
            Mode::Cell(number) => Operand::Direct(cell(number)),
            Mode::MainCell(number) => Operand::Direct(self.addresses.cell(0, number.into())),
            Mode::Absolute(address, index) => indexed(self.addresses.absolute(self.symbol, *address), index),
            Mode::Pointer(low) => Operand::IndirectY(cell(low)),
            Mode::ExactPointer(low) => Operand::IndirectX(cell(low)),
            Mode::Function(callee) => Operand::Direct(Expr::Symbol(self.addresses.body(callee))),
            Mode::Routine(name) => Operand::Direct(Expr::symbol(name)),
            Mode::Special(Special::IndirectCall) => Operand::Direct(Expr::symbol(trampoline(context))),
            Mode::Special(Special::StackMargin) => Operand::Immediate((self.stack_margin as i64).into()),
            Mode::Special(Special::Table(high, index)) => {
                indexed(Expr::Symbol(self.table_label(block, high)), Some(index))
            }
            Mode::Special(Special::ThroughPointer) => Operand::Indirect(cell(POINTER_CELLS[0])),
        }
    }

    fn table_label(&self, block: usize, high: bool) -> Name {
        format!("{}_{}", label(self.name, block), if high { "high" } else { "low" }).into()
    }

    fn table(&self, block: usize, targets: &[usize]) -> Vec<Item<Mos6502>> {
        let half = |high: bool| {
            let byte = if high { Expr::HighByte } else { Expr::LowByte };
            let bytes = targets
                .iter()
                .map(move |&target| Item::Number(1, byte(Box::new(Expr::Symbol(label(self.name, target))))));
            std::iter::once(Item::Label(self.table_label(block, high))).chain(bytes)
        };
        half(false).chain(half(true)).collect()
    }
}
