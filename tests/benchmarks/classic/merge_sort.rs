//! Merge sort of words, from the bottom up.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut data, mut spare, mut x) = ([0_u16; 200], [0_u16; 200], seed);
    for word in &mut data {
        x = x.wrapping_mul(5).wrapping_add(12345);
        *word = x;
    }
    let mut width = 1;
    while width < data.len() {
        merge_runs(&data, &mut spare, width);
        merge_runs(&spare, &mut data, 2 * width);
        width *= 4;
    }
    data[0] ^ data[77] ^ data[199]
}

fn merge_runs(from: &[u16; 200], to: &mut [u16; 200], width: usize) {
    let mut start = 0;
    while start < 200 {
        let (middle, end) = ((start + width).min(200), (start + 2 * width).min(200));
        let (mut left, mut right) = (start, middle);
        for word in &mut to[start..end] {
            if left < middle && (right >= end || from[left] <= from[right]) {
                *word = from[left];
                left += 1;
            } else {
                *word = from[right];
                right += 1;
            }
        }
        start = end;
    }
}
