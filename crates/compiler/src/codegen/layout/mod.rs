//! Puts finished blocks in order, and ends each with the branches that this needs.

mod chains;
mod reach;
mod sharing;
#[cfg(test)]
mod tests;

use petri_assembler::{Expr, Instruction, Item, Name};

pub use reach::{Price, Prices};

use crate::analysis::Cfg;
use crate::link::{Line, Mark};

/// A block of real instructions. `B` is a conditional branch without its target.
pub struct Chunk<B: Branching> {
    pub lines: Vec<Line<B::Instruction>>,
    pub ending: Ending<B>,
    /// For the instructions that the ending becomes.
    pub mark: Mark,
    pub frequency: f32,
    /// Whether it does nothing but start a panic.
    pub panics: bool,
}

#[derive(Clone)]
pub enum Ending<B> {
    /// The instructions do not fall through. They may name these chunks.
    Closed(Vec<usize>),
    Jump(usize),
    Branch {
        branch: B,
        taken: usize,
        otherwise: usize,
        chance: f32,
    },
}

/// The instructions that end a chunk: a branch with its target and its chance, and then a jump. Either may be missing.
type Exits<B> = (Option<(B, usize, f32)>, Option<usize>);

impl<B: Branching> Ending<B> {
    /// `next` is the chunk that follows.
    fn exits(&self, next: Option<usize>) -> Exits<B> {
        let (branch, onward) = match *self {
            Self::Closed(_) => return (None, None),
            Self::Jump(to) => (None, to),
            Self::Branch { branch, taken, otherwise, chance } => {
                let turn = next == Some(taken) || next != Some(otherwise) && chance < 0.5;
                let (branch, taken, otherwise) = match branch.inverse().filter(|_| turn) {
                    Some(inverse) => ((inverse, 1.0 - chance), otherwise, taken),
                    None => ((branch, chance), taken, otherwise),
                };
                (Some((branch.0, taken, branch.1)), otherwise)
            }
        };
        (branch, Some(onward).filter(|&to| Some(to) != next))
    }
}

impl<B: Branching> Chunk<B> {
    /// Marks its first instruction as the start of a block. A bare jump starts nothing, since edges may be led past it.
    fn note_start(&mut self, block: usize) {
        match (self.lines.first_mut(), &self.ending) {
            (Some(first), _) => first.mark.starts.push(block),
            (None, Ending::Branch { .. }) => self.mark.starts.push(block),
            _ => {}
        }
    }
}

/// What layout needs to know of a CPU's branches.
pub trait Branching: Copy {
    type Instruction: Instruction + PartialEq;
    const PRICES: Prices;

    /// The likely size of any instruction.
    fn bytes(instruction: &Self::Instruction) -> u32;
    /// A branch that is sure to be taken after these lines, if that is shorter than a jump.
    fn certain(_: &[Line<Self::Instruction>]) -> Option<Self> {
        None
    }
    fn inverse(self) -> Option<Self>;
    fn instructions(self, target: Expr) -> Vec<Self::Instruction>;
    fn jump(target: Expr) -> Self::Instruction;
}

/// The name of a chunk.
pub fn label(function: &str, chunk: usize) -> Name {
    format!("{function}@{chunk}").into()
}

/// Where the calls of panics start, at the end of a function.
pub fn panics_label(function: &str) -> Name {
    format!("{function}@panics").into()
}

fn reachable<B: Branching>(chunks: &[Chunk<B>]) -> Cfg {
    let successors = chunks.iter().map(|chunk| match &chunk.ending {
        Ending::Closed(named) => named.clone(),
        Ending::Jump(to) => vec![*to],
        Ending::Branch { taken, otherwise, .. } => vec![*taken, *otherwise],
    });
    Cfg::new(successors.collect())
}

pub fn lay_out<B: Branching>(name: &str, mut chunks: Vec<Chunk<B>>) -> Vec<Line<B::Instruction>> {
    chunks.iter_mut().enumerate().for_each(|(id, chunk)| chunk.note_start(id));
    sharing::share_twins(&mut chunks);
    sharing::share_tails(&mut chunks);
    let order = chains::order(&chunks);
    sharing::copy_short_targets(&mut chunks, &order);
    let (order, short_jumps) = reach::bring_near(&mut chunks, order);
    let target = |chunk: usize| Expr::Symbol(label(name, chunk));
    let first_panic = order.iter().rposition(|&id| !chunks[id].panics).map_or(usize::MAX, |last| last + 1);
    let mut lines: Vec<Line<B::Instruction>> = Vec::new();
    for (position, &id) in order.iter().enumerate() {
        let next = order.get(position + 1).copied();
        if position == first_panic {
            lines.push(Item::Label(panics_label(name)).into());
        }
        lines.push(Item::Label(label(name, id)).into());
        lines.append(&mut chunks[id].lines);
        let mut starts = std::mem::take(&mut chunks[id].mark.starts);
        let mut marked = |instruction| Line {
            item: Item::Instruction(instruction),
            mark: Mark { starts: std::mem::take(&mut starts), ..chunks[id].mark.clone() },
        };
        let (branch, onward) = chunks[id].ending.exits(next);
        let certain = short_jumps[position].zip(onward);
        for (branch, to) in branch.map(|it| (it.0, it.1)).into_iter().chain(certain) {
            lines.extend(branch.instructions(target(to)).into_iter().map(&mut marked));
        }
        lines.extend(onward.filter(|_| certain.is_none()).map(|to| marked(B::jump(target(to)))));
    }
    let mut named = std::collections::HashSet::from([panics_label(name)]);
    lines.iter().for_each(|line| line.item.visit_symbols(&mut |name| _ = named.insert(name.clone())));
    lines.retain(|line| !matches!(&line.item, Item::Label(name) if !named.contains(name)));
    lines
}
