//! Counting the places where a short text occurs in a long one.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut text = [0_u8; 1000];
    fill(&mut text, seed);
    text.iter_mut().for_each(|letter| *letter = *letter >> 3 & 3);
    (0..6).map(|start| count(&text, &text[start * 50..][..3 + start])).sum()
}

fn count(text: &[u8], word: &[u8]) -> u16 {
    text.windows(word.len()).filter(|window| window.iter().zip(word).all(|(a, b)| a == b)).count() as u16
}
