//! Backtracking.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn place(columns: &mut [i8; 6], row: usize) -> u16 {
    if row == columns.len() {
        return 1;
    }
    let mut found = 0;
    for column in 0..6 {
        if columns[..row]
            .iter()
            .zip((1..=row as i8).rev())
            .all(|(&other, gap)| other != column && (other - column).abs() != gap)
        {
            columns[row] = column;
            found += place(columns, row + 1);
        }
    }
    found
}

fn main() {
    println!("{}", place(black_box(&mut [0; 6]), 0));
}
