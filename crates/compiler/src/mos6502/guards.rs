//! The general way into a function: a guard saves the cells that it changes, so it can be entered at any time.
//!
//! That takes about 22 cycles a cell. It is for functions that assembly may get a pointer to, and for those that
//! assembly calls by name from two places that can interrupt each other.

use std::collections::BTreeSet;

use petri_assembler::Mos6502;
use petri_assembler::nmos6502::{Mnemonic, Mnemonic::*, Operand};
use petri_assembler::{Expr, Item};

use super::FIRST_FREE_CELL;
use super::addresses::Addresses;
use super::contexts::{Contexts, can_leave};
use super::frames::STACK;
use crate::Error;
use crate::codegen::BitSet;
use crate::ir::Symbol;
use crate::link::{Line, Mark};
use crate::program::Whole;

/// The runtime's routine that makes room on the software stack. Its block has the one that gives it back.
pub const GROW_STACK: &str = "petri_grow_stack";
const SHRINK_STACK: &str = "petri_shrink_stack";
/// What a guard has on the CPU's stack at most: two registers and a call.
pub const STACK_BYTES: usize = 4;
/// Even, like the software stack, and within reach of Y.
const CELLS_AT_ONCE: usize = 254;

pub fn choose(whole: &Whole, contexts: &Contexts) -> Result<BTreeSet<Symbol>, Error> {
    let mut guarded: BTreeSet<Symbol> = whole.entries.exposed.iter().copied().collect();
    for &root in &whole.named_in_assembly {
        let is_outside = |caller: &Symbol| contexts[caller] != contexts[&root];
        let called_by_name = |caller: &Symbol| {
            let labels = whole.module.functions[caller].insts().filter_map(|inst| inst.direct_callee());
            labels.filter_map(|label| whole.entries.direct.get(&label)).any(|called| called.contains(&root))
        };
        let callers = whole.functions().map(|(symbol, _)| symbol).filter(is_outside).filter(called_by_name);
        let sources = callers.map(|caller| contexts[&caller]).collect::<BTreeSet<_>>().len();
        let has_exposed = sources > 0 && !whole.entries.exposed.is_empty();
        if sources + usize::from(has_exposed) + whole.entries.interrupts.get(&root).unwrap_or(&0) > 1 {
            guarded.insert(root);
        }
    }
    match guarded.iter().find(|&&function| whole.calls.diverging.contains(&function) && can_leave(whole, function)) {
        Some(&function) => Err(Error::Unsupported {
            item: whole.display_name(function),
            construct: "assembly to end an interrupt, and may be entered through a pointer or twice at once".into(),
        }),
        None => Ok(guarded),
    }
}

/// The code that goes before a function's own. Arguments and results stay in their registers.
pub fn emit(addresses: &Addresses, symbol: Symbol, clobbers: &BitSet) -> Vec<Line<Mos6502>> {
    let context = addresses.contexts[&symbol];
    let cells = (0..FIRST_FREE_CELL.into()).chain(clobbers.iter()).collect::<BTreeSet<_>>().into_iter();
    let cells: Vec<_> = cells.filter(|&cell| addresses.placement.home(context, cell).is_some()).collect();
    let (mut lines, mut depth) = (Vec::new(), 0);
    let mut put = |mnemonic: Mnemonic, operand: Operand| {
        lines.push(Line {
            item: Item::Instruction(Mos6502 { mnemonic, operand }),
            mark: Mark { depth, ..Mark::default() },
        });
        depth = depth + u32::from(mnemonic == PHA) - u32::from(mnemonic == PLA);
    };
    let (number, named) =
        (|number: usize| Operand::Immediate((number as i64).into()), |name| Operand::Direct(Expr::symbol(name)));
    for restores in [false, true] {
        [PHA, TYA, PHA].into_iter().for_each(|mnemonic| put(mnemonic, Operand::None));
        let mut batches: Vec<&[usize]> = cells.chunks(CELLS_AT_ONCE).collect();
        if restores {
            batches.reverse();
        }
        for batch in batches {
            let size = batch.len().next_multiple_of(2);
            if !restores {
                put(LDA, number(256 - size));
                put(JSR, named(GROW_STACK));
            }
            put(LDY, number(0));
            for &cell in batch {
                let mut places =
                    [Operand::Direct(addresses.cell(context, cell)), Operand::IndirectY(Expr::symbol(STACK))];
                places.rotate_left(restores.into());
                [LDA, STA].into_iter().zip(places).for_each(|(mnemonic, place)| put(mnemonic, place));
                put(INY, Operand::None);
            }
            if restores {
                put(LDA, number(size - 1));
                put(JSR, named(SHRINK_STACK));
            }
        }
        [PLA, TAY, PLA].into_iter().for_each(|mnemonic| put(mnemonic, Operand::None));
        match restores {
            false => put(JSR, Operand::Direct(Expr::Symbol(addresses.body(symbol)))),
            true => put(RTS, Operand::None),
        }
    }
    lines.push(Item::Label(addresses.body(symbol)).into());
    lines
}
