//! Recursive functions with arrays and with links to their callers' locals.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

struct Link<'a> {
    digits: [u8; 5],
    up: Option<&'a Link<'a>>,
}

fn walk(depth: u8, up: Option<&Link>) -> u16 {
    let mut link = Link { digits: [depth; 5], up };
    link.digits[usize::from(depth % 5)] = 200;
    if depth == 0 {
        let chain = core::iter::successors(Some(&link), |link| link.up);
        return chain.flat_map(|link| link.digits).fold(0, |sum: u16, digit| sum.rotate_left(1) ^ u16::from(digit));
    }
    walk(depth - 1, Some(black_box(&link))) ^ u16::from(link.digits[0])
}

fn main() {
    println!("{}", walk(black_box(90), None));
}
