//! Horspool's string search.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut text = [0_u8; 1500];
    fill(&mut text, seed);
    text.iter_mut().for_each(|letter| *letter = b'a' + (*letter >> 2 & 7));
    (0..5).map(|start| count(&text, &text[start * 100..][..3 + start])).sum()
}

fn count(text: &[u8], word: &[u8]) -> u16 {
    let last = word.len() - 1;
    let mut skips = [word.len() as u8; 256];
    for (i, &letter) in word[..last].iter().enumerate() {
        skips[usize::from(letter)] = (last - i) as u8;
    }
    let (mut found, mut start) = (0, 0);
    while start + last < text.len() {
        let mut i = word.len();
        while i > 0 && text[start + i - 1] == word[i - 1] {
            i -= 1;
        }
        if i == 0 {
            found += 1;
        }
        start += usize::from(skips[usize::from(text[start + last])]);
    }
    found
}
