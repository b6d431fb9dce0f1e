//! The towers of Hanoi, with real pegs.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut pegs = Pegs { heights: [seed as u8 + 9, 0, 0], moves: 0 };
    carry(&mut pegs, seed as u8 + 9, 0, 2, 1);
    pegs.moves + u16::from(pegs.heights[2])
}

struct Pegs {
    heights: [u8; 3],
    moves: u16,
}

fn carry(pegs: &mut Pegs, disks: u8, from: u8, to: u8, spare: u8) {
    if disks == 0 {
        return;
    }
    carry(pegs, disks - 1, from, spare, to);
    pegs.heights[usize::from(from)] -= 1;
    pegs.heights[usize::from(to)] += 1;
    pegs.moves += 1;
    carry(pegs, disks - 1, spare, to, from);
}
