//! The atomics that each machine has, and `Shared` for the rest.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::sync::atomic::{AtomicBool, AtomicU16, Ordering::SeqCst, fence};

use petri_guest::println;

petri_guest::entry!(main);

static WORD: AtomicU16 = AtomicU16::new(0x01ff);
static FLAG: AtomicBool = AtomicBool::new(false);

static WIDE: petri_guest::Shared<u64> = petri_guest::Shared::new(1 << 40);

#[cfg(target_has_atomic = "16")]
fn change(word: &AtomicU16) -> [u16; 3] {
    [word.fetch_add(1, SeqCst), word.fetch_max(0x300, SeqCst), word.compare_exchange(0x300, 5, SeqCst, SeqCst).unwrap()]
}

#[cfg(not(target_has_atomic = "16"))]
fn change(word: &AtomicU16) -> [u16; 3] {
    let changes: [fn(u16) -> u16; 3] = [|old| old + 1, |old| old.max(0x300), |_| 5];
    changes.map(|change| {
        petri_guest::critical_section(|| {
            let old = word.load(SeqCst);
            word.store(change(old), SeqCst);
            old
        })
    })
}

fn main() {
    black_box(&FLAG).store(true, SeqCst);
    fence(SeqCst);
    println!("{:x?} {} {}", change(black_box(&WORD)), WORD.load(SeqCst), FLAG.load(SeqCst));
    println!("{} {}", WIDE.update(|wide| wide + 3), WIDE.get());
}
