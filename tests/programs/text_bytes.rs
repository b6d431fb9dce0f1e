//! Text arrives byte for byte, whatever the machine's character set lacks.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    println!("{{curly}} under_score ~`|\\^ \"quoted\" MiXeD");
    println!("naïve 生命 🦀\ttab\rreturn\r\nescape\x1b[0m nul\0 end");
    println!("{:-^300}", black_box("long"));
    petri_guest::print!("no line end");
}
