//! Statics that point at each other.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

struct Node {
    name: &'static str,
    weights: &'static [i16],
    next: Option<&'static Node>,
}

static WEIGHTS: [i16; 5] = [-300, 2, 3, 400, 5];
static FIRST: Node = Node { name: "first", weights: WEIGHTS.split_at(3).1, next: Some(&SECOND) };

static SECOND: Node = Node { name: "second", weights: &WEIGHTS, next: Some(&FIRST) };

fn main() {
    for node in core::iter::successors(Some(black_box(&FIRST)), |node| node.next).take(3) {
        println!("{} {:?}", node.name, node.weights);
    }
}
