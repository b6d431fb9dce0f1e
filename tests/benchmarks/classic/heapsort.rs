//! Heapsort of bytes.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut data = [0_u8; 200];
    fill(&mut data, seed);
    for root in (0..data.len() / 2).rev() {
        sift(&mut data, root);
    }
    for end in (1..data.len()).rev() {
        data.swap(0, end);
        sift(&mut data[..end], 0);
    }
    u16::from(data[20]) << 8 | u16::from(data[150])
}

fn sift(heap: &mut [u8], mut root: usize) {
    loop {
        let mut child = 2 * root + 1;
        if child >= heap.len() {
            return;
        }
        if child + 1 < heap.len() && heap[child] < heap[child + 1] {
            child += 1;
        }
        if heap[root] >= heap[child] {
            return;
        }
        heap.swap(root, child);
        root = child;
    }
}
