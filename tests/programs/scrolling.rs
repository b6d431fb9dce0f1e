//! Screens that move in each direction, by the library and by loops. The 6502 does their rows side by side.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

type Screen = [[u8; 40]; 25];

#[inline(never)]
fn up_and_down(screen: &mut Screen) {
    screen.copy_within(1..22, 0);
    screen.as_flattened_mut().copy_within(3..950, 43);
}

#[inline(never)]
fn as_one_line(screen: &mut Screen) {
    screen.as_flattened_mut().copy_within(1.., 0);
    screen.as_flattened_mut().copy_within(..700, 3);
}

#[inline(never)]
fn sideways(screen: &mut Screen, colours: &mut Screen, mut edge: u8) {
    for y in 0..21 {
        for x in 0..39 {
            screen[y][x] = screen[y][x + 1];
            colours[y][x] = colours[y][x + 1];
        }
        (screen[y][39], edge) = (edge, edge.wrapping_mul(5).wrapping_add(1));
    }
    for row in &mut colours[2..] {
        row.copy_within(..38, 2);
        row[..2].fill(9);
    }
}

/// In these, the order of the rounds matters.
#[inline(never)]
fn entangled(screen: &mut Screen) {
    for row in &mut screen[..20] {
        let first = row[0];
        row.copy_within(1.., 0);
        row[39] = first;
    }
    let cells = screen.as_flattened_mut();
    for start in (0..600).step_by(30) {
        cells.copy_within(start..start + 35, start + 31);
    }
    for start in (0..600).step_by(40) {
        cells.copy_within(start + 1..start + 40, start);
        cells[start + 45] ^= 1;
    }
    for at in 900..940 {
        cells[at + 3] = cells[at];
    }
}

fn main() {
    let (mut screen, mut colours) = ([[0; 40]; 25], [[0; 40]; 25]);
    let sum =
        |screen: &Screen| screen.as_flattened().iter().fold(0_u16, |sum, &cell| sum.rotate_left(3) ^ u16::from(cell));
    for round in 0..black_box(3) {
        let cells = screen.as_flattened_mut().iter_mut().zip(colours.as_flattened_mut());
        cells
            .zip(0_u16..)
            .for_each(|((cell, colour), at)| (*cell, *colour) = ((at % 251) as u8 ^ round, (at % 13) as u8));
        up_and_down(&mut screen);
        let first = sum(&screen);
        sideways(&mut screen, &mut colours, round);
        let second = [sum(&screen), sum(&colours)];
        as_one_line(&mut colours);
        entangled(&mut screen);
        println!("{first} {second:?} {} {}", sum(&screen), sum(&colours));
    }
}
