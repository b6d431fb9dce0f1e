//! Every order of comparison at every width.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

macro_rules! compare {
    ($($type:ty),*) => {$(
        let values: [$type; 5] = black_box([0, 1, <$type>::MAX, <$type>::MIN, <$type>::MAX / 2 + 1]);
        let mut sum = 0_u32;
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (*a, *b))) {
            let tests = [a < b, a <= b, a == b, a > b, a >= 100, a.cmp(&b).is_ge()];
            sum = tests.iter().fold(sum, |sum, &test| sum.rotate_left(1) ^ u32::from(test));
        }
        println!("{sum:x}");
    )*};
}

fn main() {
    compare!(u8, i8, u16, i16, u32, i32, u64, i64, i128);
}
