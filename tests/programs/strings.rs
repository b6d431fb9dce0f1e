//! UTF-8 and searching.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

fn main() {
    let text = black_box("Yaşam, 生命 and life");
    for word in text.split(' ').map(|word| word.trim_end_matches(',')) {
        println!("{word} {} {} {:?}", word.len(), word.chars().count(), word.chars().next_back().map(u32::from));
    }
    println!("{:?} {}", text.find("and"), core::str::from_utf8(&text.as_bytes()[..black_box(3)]).is_err());
}
