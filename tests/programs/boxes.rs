//! A tree on the heap, whose memory is used again and again.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{boxed::Box, rc::Rc};
use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

struct Node(u16, [Option<Box<Node>>; 2]);
fn insert(link: &mut Option<Box<Node>>, key: u16) {
    match link {
        Some(node) => insert(&mut node.1[usize::from(key > node.0)], key),
        None => *link = Some(Box::new(Node(key, [None, None]))),
    }
}

fn height(link: &Option<Box<Node>>) -> u8 {
    link.as_ref().map_or(0, |node| 1 + height(&node.1[0]).max(height(&node.1[1])))
}

fn main() {
    for round in 0..black_box(12_u16) {
        let (mut tree, large) = (None, Rc::<[u8]>::from([round as u8; 2500].as_slice()));
        (0..20_u16).for_each(|n| insert(&mut tree, n.wrapping_mul(40_503).rotate_left(round.into())));
        println!("{} {}", height(&tree), black_box(large.clone())[2499]);
    }
}
