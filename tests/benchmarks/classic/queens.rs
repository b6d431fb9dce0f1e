//! Recursion with backtracking.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    place(&mut [0; 8], 0, seed as u8 + 6)
}

fn place(columns: &mut [u8; 8], row: u8, size: u8) -> u16 {
    if row == size {
        return 1;
    }
    let mut found = 0;
    for column in 0..size {
        let is_safe = |earlier: u8| {
            let other = columns[usize::from(earlier)];
            other != column && other + earlier != column + row && other + row != column + earlier
        };
        if (0..row).all(is_safe) {
            columns[usize::from(row)] = column;
            found += place(columns, row + 1, size);
        }
    }
    found
}
