//! Clearing a screen, and drawing shifted shapes through their masks.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

const STRIDE: usize = 32;

static mut SCREEN: [u8; STRIDE * 96] = [0; STRIDE * 96];

struct Shape {
    image: [u8; 12],
    mask: [u8; 12],
}

#[inline(never)]
fn draw(screen: &mut [u8], shape: &Shape, x: u8, y: u8) {
    let (mut at, shift) = (usize::from(y) * STRIDE + usize::from(x / 8), x % 8);
    for row in 0..12 {
        let (image, mask) = (u16::from(shape.image[row]) << 8 >> shift, !(u16::from(shape.mask[row]) << 8 >> shift));
        screen[at] = screen[at] & (mask >> 8) as u8 | (image >> 8) as u8;
        screen[at + 1] = screen[at + 1] & mask as u8 | image as u8;
        at += STRIDE;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, screen, mut sum) = (Random(seed), unsafe { &mut SCREEN }, 0);
    let mut shapes = [const { Shape { image: [0; 12], mask: [0; 12] } }; 4];
    for shape in &mut shapes {
        for row in 0..12 {
            (shape.image[row], shape.mask[row]) = (random.next(), random.next());
        }
    }
    for _ in 0..4 {
        screen.fill(0);
        for n in 0..24 {
            draw(screen, &shapes[n % 4], random.next() % 128, random.next() % 64);
        }
        sum += screen[30 * STRIDE..31 * STRIDE].iter().map(|&byte| u16::from(byte)).sum::<u16>();
    }
    sum
}
