//! Binary search in a table.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut table = [0_u16; 400];
    for (i, entry) in table.iter_mut().enumerate() {
        *entry = i as u16 * 3 + seed;
    }
    (0..300).filter_map(|key| find(&table, key * 4)).fold(0, |sum, at| sum + at as u16)
}

fn find(table: &[u16], key: u16) -> Option<usize> {
    let (mut low, mut high) = (0, table.len());
    while low < high {
        let middle = (low + high) / 2;
        if table[middle] == key {
            return Some(middle);
        } else if table[middle] < key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    None
}
