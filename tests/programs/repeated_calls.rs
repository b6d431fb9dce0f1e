//! Recursion whose calls repeat, and near misses that must not be merged.

#![no_std]
#![no_main]

use core::cell::Cell;
use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn long_fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { long_fibonacci(n - 1) + long_fibonacci(n - 2) }
}

fn signed_fibonacci(n: i16) -> i16 {
    if n <= 2 { 1 } else { signed_fibonacci(n - 2).wrapping_add(signed_fibonacci(n - 1)) }
}

fn tribonacci(n: u8) -> u16 {
    if n < 3 { n.into() } else { tribonacci(n - 1) + tribonacci(n - 2) + tribonacci(n - 3) }
}

fn binomial(n: u8, k: u8) -> u16 {
    if k == 0 || k == n { 1 } else { binomial(n - 1, k - 1) + binomial(n - 1, k) }
}

fn weighted(n: u8, weights: &[u8; 16]) -> u16 {
    let own = u16::from(weights[usize::from(n)]);
    if n < 2 { own } else { (weighted(n - 1, weights) ^ own).wrapping_add(weighted(n - 2, weights)) }
}

fn alternating(n: u8) -> i32 {
    if n < 2 { 3 - i32::from(n) } else { alternating(n - 1) * 3 - alternating(n - 2) }
}

fn pair(n: u8) -> (u8, u16) {
    if n < 2 {
        return (n, 5);
    }
    let (near, far) = (pair(n - 1), pair(n - 2));
    (near.0.wrapping_add(far.1 as u8), far.1.wrapping_mul(3) ^ u16::from(near.0))
}

/// A loop that looks like a tail call, but whose later rounds remember the first argument.
fn remembering(n: u8) -> u16 {
    if n < 2 {
        return n.into();
    }
    let (mut total, mut rest) = (0_u16, n);
    while rest >= 2 {
        total = total.wrapping_add(remembering(rest - 1)).wrapping_add(n.into());
        rest -= 2;
    }
    total.wrapping_add(rest.into())
}

/// The same with a total that is looked at.
fn capped(mut n: u8) -> u16 {
    let mut total = 0;
    while n >= 2 && total < 40 {
        total += capped(n - 1);
        n -= 2;
    }
    total + u16::from(n)
}

fn counted(n: u8, calls: &Cell<u16>) -> u16 {
    calls.set(calls.get() + 1);
    if n < 2 { calls.get() & 3 } else { counted(n - 1, calls) + counted(n - 2, calls) }
}

fn tak(x: i8, y: i8, z: i8) -> i8 {
    if y >= x { z } else { tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) }
}

fn main() {
    for n in 0..black_box(13) {
        let (weights, calls) = (black_box(b"the quick brown "), Cell::new(0));
        println!("{} {} {}", long_fibonacci(n.into()), signed_fibonacci(i16::from(n) - 2), tribonacci(n));
        println!("{} {} {} {:?}", binomial(n, n / 2), weighted(n, weights), alternating(n), pair(n));
        println!("{} {} {} {}", remembering(n), capped(n), counted(n, &calls), calls.get());
        println!("{}", tak(n as i8, black_box(6), black_box(3)));
    }
}
