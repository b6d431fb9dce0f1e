//! Steps Life by the game's method or by the original's, without drawing, and prints the population.
//!
//! The benchmark patches in which method, which view, which start and how many generations.

#![no_std]
#![no_main]

use petri_automata::Word as _;
use petri_automata::life::{Field, Rule, Size, Views};
use petri_automata::random::Random;
use petri_guest::Patchable;

#[cfg(target_arch = "m68k")]
type Word = u32;
#[cfg(not(target_arch = "m68k"))]
type Word = u8;
const VIEWS: Views = if cfg!(target_arch = "m68k") { Views::ST } else { Views::C64 };
const TEXT: Size = VIEWS.text;
const PIXELS: Size = VIEWS.pixels;

type Cells = Field<Word, { PIXELS.width / Word::CELLS + 2 }, { PIXELS.height + 2 }>;

static CHOICES: Patchable<12> = Patchable::new(*b"METHODS:\0\0\0\0");

petri_guest::entry!(main);

fn main() {
    let [.., adds_around, is_pixels, is_soup, generations] = CHOICES.start::<12>();
    let mut field = Cells::new(if is_pixels != 0 { PIXELS } else { TEXT });
    if is_soup != 0 {
        field.scatter(&mut Random::new(1));
    } else {
        [(6, 5), (7, 6), (5, 7), (6, 7), (7, 7)].into_iter().for_each(|(x, y)| field.set(x, y, true));
    }
    let population = match (adds_around, is_pixels) {
        (0, _) => {
            (0..generations).for_each(|_| field.step(Rule::CONWAY));
            field.population()
        }
        (_, 0) => add_around::<{ TEXT.width + 2 }, { TEXT.height + 2 }>(&field, generations),
        _ => add_around::<{ PIXELS.width + 2 }, { PIXELS.height + 2 }>(&field, generations),
    };
    petri_guest::println!("{population}");
}

/// The original's method: add one to the counts around each live cell, then look at every count.
fn add_around<const WIDTH: usize, const HEIGHT: usize>(start: &Cells, generations: u8) -> u16 {
    const ALIVE: u8 = 0x80;
    let mut squares = [[0u8; WIDTH]; HEIGHT];
    for (y, row) in squares[1..HEIGHT - 1].iter_mut().enumerate() {
        for (x, square) in row[1..WIDTH - 1].iter_mut().enumerate() {
            *square = if start.get(x, y) { ALIVE } else { 0 };
        }
    }
    for _ in 0..generations {
        for y in 1..HEIGHT - 1 {
            let [above, level, below] = &mut squares[y - 1..=y + 1] else { unreachable!() };
            for x in 1..WIDTH - 1 {
                if level[x] >= ALIVE {
                    // Nobody reads the ring's counts, so they may run over.
                    let add = |count: &mut u8| *count = count.wrapping_add(1);
                    above[x - 1..=x + 1].iter_mut().for_each(add);
                    below[x - 1..=x + 1].iter_mut().for_each(add);
                    add(&mut level[x - 1]);
                    add(&mut level[x + 1]);
                }
            }
        }
        for row in &mut squares[1..HEIGHT - 1] {
            for square in row[1..WIDTH - 1].iter_mut().filter(|square| **square != 0) {
                *square = if *square == 3 || *square | 1 == ALIVE + 3 { ALIVE } else { 0 };
            }
        }
    }
    let inside = squares[1..HEIGHT - 1].iter().flat_map(|row| &row[1..WIDTH - 1]);
    inside.filter(|&&square| square >= ALIVE).count() as u16
}
