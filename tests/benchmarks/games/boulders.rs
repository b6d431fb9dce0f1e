//! A cave in which rocks fall and roll.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

const WIDTH: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Empty,
    Earth,
    Wall,
    Rock,
    Moved,
}

static mut CAVE: [Tile; WIDTH * 22] = [Tile::Empty; WIDTH * 22];

fn fall(cave: &mut [Tile; WIDTH * 22]) -> u16 {
    let mut moves = 0;
    for at in WIDTH..WIDTH * 21 {
        match cave[at] {
            Tile::Moved => cave[at] = Tile::Rock,
            Tile::Rock => {
                let to = match cave[at + WIDTH] {
                    Tile::Empty => at + WIDTH,
                    Tile::Rock if cave[at - 1] == Tile::Empty && cave[at + WIDTH - 1] == Tile::Empty => at + WIDTH - 1,
                    _ => continue,
                };
                (cave[at], cave[to]) = (Tile::Empty, Tile::Moved);
                moves += 1;
            }
            _ => {}
        }
    }
    moves
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, cave) = (Random(seed), unsafe { &mut CAVE });
    for tile in cave.iter_mut() {
        *tile = match random.next() {
            0..150 => Tile::Empty,
            150..180 => Tile::Earth,
            _ => Tile::Rock,
        };
    }
    cave[WIDTH * 21..].fill(Tile::Wall);
    (0..8).map(|_| fall(cave)).sum()
}
