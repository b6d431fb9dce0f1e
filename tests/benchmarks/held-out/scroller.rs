//! A line of large letters that moves by a pixel at a time.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

const MESSAGE: &[u8] = b"GREETINGS TO ALL WHO STILL COUNT CYCLES";

static mut FONT: [[u8; 8]; 32] = [[0; 8]; 32];
static mut STRIP: [[u8; 21]; 8] = [[0; 21]; 8];

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (font, strip, mut sum) = (unsafe { &mut FONT }, unsafe { &mut STRIP }, 0_u16);
    fill(font.as_flattened_mut(), seed);
    for &letter in &MESSAGE[..6 + usize::from(seed)] {
        let glyph = &font[usize::from(letter % 32)];
        for y in 0..8 {
            strip[y][20] = glyph[y];
        }
        for _ in 0..8 {
            for row in strip.iter_mut() {
                let mut carry = 0;
                for byte in row.iter_mut().rev() {
                    (*byte, carry) = (*byte << 1 | carry, *byte >> 7);
                }
            }
            sum = sum.rotate_left(1).wrapping_add(strip[3][18].into());
        }
    }
    sum
}
