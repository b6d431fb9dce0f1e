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
use crate::codegen::{self, Arg, Branching, Chunk, Code, Ending, Inst, Op, label};
use crate::ir::{self, Address, Symbol};
use search::Problem;
use state::{Constants, Register};
use trial::{Mode, Special, Step, Surroundings};

/// The most that a function pushes on the CPU's stack across a call.
const MAX_PUSHES: usize = 64;
/// Room on the CPU's stack for interrupts and the KERNAL.
const STACK_RESERVE: usize = 56;

/// The routines of petri-guest that a program with recursion calls.
pub fn stack_routines<'a>(mut functions: impl Iterator<Item = &'a Code>) -> impl Iterator<Item = &'static str> {
    let saves_in_software = functions.any(|code| most_pushes(code) > MAX_PUSHES);
    std::iter::once(operations::SPILL_STACK).chain(saves_in_software.then_some(operations::PUSH))
}

fn most_pushes(code: &Code) -> usize {
    let runs = code.blocks.iter().flat_map(|block| block.insts.split(|inst| inst.op != Op::Push));
    runs.map(<[Inst]>::len).max().unwrap_or(0)
}

/// `depth` is how many calls deep the function can go without recursion.
pub fn emit(addresses: &Addresses, symbol: Symbol, code: &Code, depth: usize) -> Vec<Item<Mos6502>> {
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
    let pushes = most_pushes(code);
    let around = Surroundings {
        constants: Constants(constants),
        in_zero_page: cells.filter(|&cell| addresses.placement.in_zero_page(context, cell)).collect(),
        foreign_callees: callees
            .filter(|callee| addresses.contexts.get(callee).is_some_and(|&other| other != context))
            .collect(),
        is_recursive: whole.calls.is_recursive(symbol),
        saves_in_software: pushes > MAX_PUSHES,
    };
    let problem = Problem::new(code, &around, if whole.module.functions[&symbol].compact { 4.0 } else { 0.5 });
    let plan = joins::plan(&problem);
    let stack_margin = (STACK_RESERVE + 2 * depth + if around.saves_in_software { 0 } else { pushes }).min(200);
    let mut writer = Writer {
        addresses,
        symbol,
        name: whole.label(symbol),
        around: &around,
        stack_margin,
        labels: code.blocks.len(),
    };

    let empty = |frequency| Chunk { items: Vec::new(), ending: Ending::Closed(Vec::new()), frequency, panics: false };
    let mut chunks: Vec<Chunk<Mos6502, Mnemonic>> = code.blocks.iter().map(|block| empty(block.frequency)).collect();
    for solved in plan.trees.values().flat_map(|tree| &tree.blocks) {
        let (id, block) = (solved.block, &code.blocks[solved.block]);
        let mut items = writer.items(id, &solved.steps);
        let mut edge = |edge: usize| {
            let next = block.successors[edge];
            let Some(wanted) = &plan.joins[next] else { return next };
            let (steps, _) =
                problem.conform(problem.after_branch((id, solved.branch, solved.state), edge), next, wanted);
            chunks.push(Chunk {
                items: writer.items(id, &steps),
                ending: Ending::Jump(next),
                frequency: block.frequency * block.chances[edge],
                panics: false,
            });
            chunks.len() - 1
        };
        let ending = match (solved.branch, &block.insts[block.insts.len() - 1].op) {
            (Some(branch), _) => {
                Ending::Branch { branch, taken: edge(0), otherwise: edge(1), chance: block.chances[0] }
            }
            (_, Op::Jump) => Ending::Jump(edge(0)),
            (_, last) => {
                if *last == Op::Table {
                    items.extend(writer.table(id, &block.successors));
                }
                Ending::Closed(block.successors.clone())
            }
        };
        chunks[id] = Chunk { items, ending, frequency: block.frequency, panics: block.panics() };
    }
    codegen::lay_out(writer.name, chunks)
}

impl Branching<Mos6502> for Mnemonic {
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
    fn items(&mut self, block: usize, steps: &[Step]) -> Vec<Item<Mos6502>> {
        let mut items = Vec::new();
        let mut landings: Vec<(usize, Name)> = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            let operand = match step.mode {
                Mode::Skip(count) => {
                    self.labels += 1;
                    let landing = Name::from(format!("{}@skip{}", self.name, self.labels));
                    landings.push((position + usize::from(count), landing.clone()));
                    Operand::Direct(Expr::Symbol(landing))
                }
                mode => self.operand(block, mode),
            };
            match items.last_mut() {
                Some(Item::Instruction(Mos6502 { mnemonic: call @ Mnemonic::JSR, .. }))
                    if step.mnemonic == Mnemonic::RTS =>
                {
                    *call = Mnemonic::JMP
                }
                _ => items.push(Item::Instruction(Mos6502 { mnemonic: step.mnemonic, operand })),
            }
            items
                .extend(landings.extract_if(.., |landing| landing.0 == position).map(|landing| Item::Label(landing.1)));
        }
        items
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
            Mode::Function(callee) => Operand::Direct(Expr::symbol(self.addresses.whole.label(callee))),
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
