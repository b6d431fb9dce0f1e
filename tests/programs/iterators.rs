//! Chains of adapters.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let (limit, data) = black_box((40_u16, [3_i8, -1, 4, -1, 5, -9, 2, 6]));
    let squares: u32 = (1..=limit).filter(|n| n % 3 != 0).map(|n| u32::from(n).pow(2)).skip(2).step_by(2).sum();
    let peak = data
        .iter()
        .scan(0_i16, |sum, &x| {
            *sum += i16::from(x);
            Some(*sum)
        })
        .enumerate()
        .max_by_key(|&(_, sum)| sum);
    let pairs = data.iter().zip(data.iter().rev()).flat_map(|(a, b)| [a, b]).take_while(|x| **x > -9).count();
    println!("{squares} {peak:?} {pairs} {:?}", data.iter().cycle().nth(limit.into()));
}
