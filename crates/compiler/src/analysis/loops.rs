//! Natural loops, and how often each block is likely to run.

use super::Cfg;
use crate::ir::BlockId;

/// How many rounds a loop is taken to run. It is a guess: enough for a loop to outweigh all that surrounds it.
const ROUNDS: f32 = 8.0;
/// The share of runs that end in a panic: so small that no choice is made for a panic's sake.
const PANIC_SHARE: f32 = 1e-5;

pub struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// All blocks, those of inner loops too, in reverse postorder.
    pub blocks: Vec<BlockId>,
    pub parent: Option<usize>,
}

pub struct Loops {
    /// Outer loops come before the loops in them.
    pub all: Vec<Loop>,
    /// The innermost loop around each block.
    pub innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn of(cfg: &Cfg) -> Self {
        let mut loops = Self { all: Vec::new(), innermost: vec![None; cfg.rank.len()] };
        for &header in &cfg.order {
            let latches: Vec<_> =
                cfg.predecessors[header].iter().copied().filter(|&from| cfg.dominates(header, from)).collect();
            if latches.is_empty() {
                continue;
            }
            let this = Some(loops.all.len());
            let parent = std::mem::replace(&mut loops.innermost[header], this);
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut loops.innermost[block], this) != this {
                    blocks.push(block);
                    pending.extend(&cfg.predecessors[block]);
                }
            }
            blocks.sort_by_key(|&block| cfg.rank[block]);
            loops.all.push(Loop { header, latches, blocks, parent });
        }
        loops
    }

    /// The loops around a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[block], |&inner| self.all[inner].parent)
    }

    pub fn contains(&self, outer: usize, block: BlockId) -> bool {
        self.around(block).any(|around| around == outer)
    }

    /// The only block outside the loop that enters it, if it goes nowhere else.
    pub fn preheader(&self, cfg: &Cfg, index: usize) -> Option<BlockId> {
        let mut entries = cfg.predecessors[self.all[index].header].iter().filter(|&&from| !self.contains(index, from));
        entries.next().copied().filter(|&from| entries.next().is_none() && cfg.successors[from].len() == 1)
    }

    pub fn is_innermost(&self, index: usize) -> bool {
        self.all[index].blocks.iter().all(|&block| self.innermost[block] == Some(index))
    }
}

/// How often each block runs for each call, and each block's chance of taking each of its edges.
/// `dead_end` tells the blocks that do not return.
pub fn frequencies(cfg: &Cfg, loops: &Loops, dead_end: impl Fn(BlockId) -> bool) -> (Vec<f32>, Vec<Vec<f32>>) {
    let count = cfg.rank.len();
    let mut doomed = vec![false; count];
    for &block in cfg.order.iter().rev() {
        let next = &cfg.successors[block];
        doomed[block] = if next.is_empty() { dead_end(block) } else { next.iter().all(|&next| doomed[next]) };
    }
    let (mut frequency, mut chances) = (vec![0.0_f32; count], vec![Vec::new(); count]);
    frequency[0] = 1.0;
    for &block in &cfg.order {
        let inside = loops.innermost[block];
        if inside.is_some_and(|inside| loops.all[inside].header == block) {
            // A loop may be where a program that never returns does its work.
            frequency[block] = (frequency[block].max(0.05) * ROUNDS).min(1e12);
        }
        let weight = |&next: &BlockId| match inside {
            _ if doomed[next] => PANIC_SHARE,
            Some(inside) if !loops.contains(inside, next) => 1.0 / (ROUNDS - 1.0),
            _ => 1.0,
        };
        let total: f32 = cfg.successors[block].iter().map(weight).sum();
        chances[block] = cfg.successors[block].iter().map(|next| weight(next) / total).collect();
        for (&next, chance) in cfg.successors[block].iter().zip(&chances[block]) {
            if cfg.rank[next] > cfg.rank[block] {
                frequency[next] += frequency[block] * chance;
            }
        }
    }
    (frequency, chances)
}
