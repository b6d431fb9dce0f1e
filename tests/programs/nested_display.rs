//! `Display` that formats its children, into a buffer of its own.

#![no_std]
#![no_main]

use core::fmt::{self, Display, Write};
use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

struct Tree(u8, &'static [Tree]);
impl Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.0)?;
        self.1.iter().try_for_each(|child| write!(f, " {child}"))?;
        f.write_char(')')
    }
}

struct Counter(u16);

impl Write for Counter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len() as u16;
        Ok(())
    }
}

static TREE: Tree = Tree(1, &[Tree(2, &[Tree(3, &[]), Tree(40, &[Tree(250, &[])])]), Tree(6, &[])]);

fn main() {
    let mut counter = Counter(0);
    write!(counter, "{}", black_box(&TREE)).unwrap();
    println!("{TREE} {}", counter.0);
}
