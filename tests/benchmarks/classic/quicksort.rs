//! Quicksort of words.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut data, mut x) = ([0_u16; 300], seed);
    for word in &mut data {
        x = x.wrapping_mul(5).wrapping_add(12345);
        *word = x;
    }
    sort(&mut data);
    data[0] ^ data[100] ^ data[299]
}

fn sort(data: &mut [u16]) {
    let [rest @ .., pivot] = data else { return };
    let mut split = 0;
    for i in 0..rest.len() {
        if rest[i] < *pivot {
            rest.swap(i, split);
            split += 1;
        }
    }
    data.swap(split, data.len() - 1);
    sort(&mut data[..split]);
    sort(&mut data[split + 1..]);
}
