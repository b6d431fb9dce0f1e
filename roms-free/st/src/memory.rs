//! The memory that `Malloc` hands out. At first the program owns all of it.

use crate::call::{BAD_BLOCK, CANNOT_GROW};
use crate::cpu::Volatile;
use crate::system::{PROGRAM_MEMORY, SCREEN};

/// More blocks than TOS manages.
const BLOCK_LIMIT: usize = 512;

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    end: u32,
}

/// The blocks in use, by address. The screen is the last.
static BLOCKS: [Volatile<Block>; BLOCK_LIMIT] = [const { Volatile::new(Block { start: 0, end: 0 }) }; _];
static COUNT: Volatile<usize> = Volatile::new(2);

pub fn start() {
    BLOCKS[0].set(Block { start: PROGRAM_MEMORY, end: SCREEN });
    BLOCKS[1].set(Block { start: SCREEN, end: SCREEN });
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
    BLOCKS[index].set(Block { start, end: start + bytes });
    COUNT.set(count + 1);
    start
}

pub fn free(start: u32) -> i32 {
    let Some(index) = find(start) else { return BAD_BLOCK };
    COUNT.set(COUNT.get() - 1);
    (index..COUNT.get()).for_each(|index| BLOCKS[index].set(BLOCKS[index + 1].get()));
    0
}

pub fn shrink(start: u32, bytes: u32) -> i32 {
    let Some(index) = find(start) else { return BAD_BLOCK };
    match rounded(bytes) {
        0 => free(start),
        bytes if bytes > BLOCKS[index].get().end - start => CANNOT_GROW,
        bytes => {
            BLOCKS[index].set(Block { start, end: start + bytes });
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
    BLOCKS[..COUNT.get()]
        .iter()
        .map(Volatile::get)
        .map(move |block| Block { start: core::mem::replace(&mut free_from, block.end), end: block.start })
}
