//! The memory that `Malloc` hands out. At first the program owns all of it.

use crate::call::{BAD_BLOCK, CANNOT_GROW};
use crate::cpu::Volatile;
use crate::variables::{PROGRAM_MEMORY, PROGRAM_MEMORY_END, RUNNING_PROGRAM};

/// More blocks than TOS manages.
const BLOCK_LIMIT: usize = 512;

#[derive(Clone, Copy)]
#[repr(C)]
struct Block {
    start: u32,
    end: u32,
    /// The basepage of the process whose end frees it.
    owner: u32,
}

/// The blocks in use, by address. The screen is the last.
#[unsafe(export_name = "MEMORY_BLOCKS")]
static BLOCKS: [Volatile<Block>; BLOCK_LIMIT] = [const { Volatile::new(Block { start: 0, end: 0, owner: 0 }) }; _];
static COUNT: Volatile<usize> = Volatile::new(2);

pub fn start() {
    let screen = PROGRAM_MEMORY_END.get();
    BLOCKS[0].set(Block { start: PROGRAM_MEMORY, end: screen, owner: PROGRAM_MEMORY });
    BLOCKS[1].set(Block { start: screen, end: screen, owner: 0 });
}

pub fn largest_free() -> u32 {
    gaps().map(|gap| gap.end - gap.start).max().unwrap_or(0)
}

/// The address of a new block, or 0.
pub fn allocate(bytes: u32) -> u32 {
    let (bytes, count) = (rounded(bytes), COUNT.get());
    let found = gaps().enumerate().find(|(_, gap)| gap.end - gap.start >= bytes);
    let Some((index, Block { start, .. })) = found.filter(|_| bytes != 0 && count < BLOCK_LIMIT) else { return 0 };
    (index..count).rev().for_each(|index| BLOCKS[index + 1].set(BLOCKS[index].get()));
    BLOCKS[index].set(Block { start, end: start + bytes, owner: RUNNING_PROGRAM.get() });
    COUNT.set(count + 1);
    start
}

pub fn free(start: u32) -> i32 {
    let Some(index) = find(start) else { return BAD_BLOCK };
    COUNT.set(COUNT.get() - 1);
    (index..COUNT.get()).for_each(|index| BLOCKS[index].set(BLOCKS[index + 1].get()));
    0
}

pub fn free_all_of(owner: u32) {
    while let Some(block) = BLOCKS[..COUNT.get() - 1].iter().map(Volatile::get).find(|block| block.owner == owner) {
        free(block.start);
    }
}

/// Gives a new owner to the blocks that are chosen by their start and their present one.
pub fn hand_over(is_chosen: impl Fn(u32, u32) -> bool, owner: u32) {
    let chosen = BLOCKS[..COUNT.get() - 1].iter().filter(|block| is_chosen(block.get().start, block.get().owner));
    chosen.for_each(|block| block.set(Block { owner, ..block.get() }));
}

pub fn shrink(start: u32, bytes: u32) -> i32 {
    let Some(index) = find(start) else { return BAD_BLOCK };
    match rounded(bytes) {
        0 => free(start),
        bytes if bytes > BLOCKS[index].get().end - start => CANNOT_GROW,
        bytes => {
            BLOCKS[index].set(Block { end: start + bytes, ..BLOCKS[index].get() });
            0
        }
    }
}

fn rounded(bytes: u32) -> u32 {
    bytes.saturating_add(3) & !3
}

fn find(start: u32) -> Option<usize> {
    BLOCKS[..COUNT.get() - 1].iter().position(|block| block.get().start == start)
}

/// The free memory before each block.
fn gaps() -> impl Iterator<Item = Block> {
    let mut free_from = PROGRAM_MEMORY;
    BLOCKS[..COUNT.get()].iter().map(Volatile::get).map(move |block| Block {
        start: core::mem::replace(&mut free_from, block.end),
        end: block.start,
        owner: 0,
    })
}
