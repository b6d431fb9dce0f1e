//! Known answers of `rand_xoshiro`.

#![no_std]
#![no_main]

use core::hint::black_box;

use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rand_xoshiro::{Xoshiro128PlusPlus, Xoshiro256StarStar};

petri_guest::entry!(main);

fn main() {
    // What the authors' C programs give for the state 1, 2, 3, 4.
    let seed = |word: usize, at: usize| if at.is_multiple_of(word) { (at / word + 1) as u8 } else { 0 };
    let mut small = Xoshiro128PlusPlus::from_seed(black_box(core::array::from_fn(|at| seed(4, at))));
    assert!([641, 1_573_767, 3_222_811_527, 3_517_856_514].into_iter().all(|wanted| small.next_u32() == wanted));
    let mut large = Xoshiro256StarStar::from_seed(black_box(core::array::from_fn(|at| seed(8, at))));
    assert!([11_520, 0, 1_509_978_240, 1_215_971_899_390_074_240].into_iter().all(|wanted| large.next_u64() == wanted));
    petri_guest::println!("ok");
}
