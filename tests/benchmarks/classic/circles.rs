//! Clipped circles in a bitmap.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut bitmap = [[0_u8; 16]; 96];
    for radius in 1..30 {
        circle(&mut bitmap, 20 + radius * 3, 40 + seed as i16, radius * 2);
    }
    bitmap.iter().flatten().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into()))
}

type Bitmap = [[u8; 16]; 96];

fn plot(bitmap: &mut Bitmap, x: i16, y: i16) {
    if (0..128).contains(&x) && (0..96).contains(&y) {
        bitmap[y as usize][x as usize >> 3] ^= 0x80 >> (x & 7);
    }
}

fn circle(bitmap: &mut Bitmap, left: i16, top: i16, radius: i16) {
    let (mut x, mut y, mut error) = (radius, 0, 1 - radius);
    while x >= y {
        plot(bitmap, left + x, top + y);
        plot(bitmap, left - x, top + y);
        plot(bitmap, left + x, top - y);
        plot(bitmap, left - x, top - y);
        plot(bitmap, left + y, top + x);
        plot(bitmap, left - y, top + x);
        plot(bitmap, left + y, top - x);
        plot(bitmap, left - y, top - x);
        y += 1;
        if error < 0 {
            error += 2 * y + 1;
        } else {
            x -= 1;
            error += 2 * (y - x) + 1;
        }
    }
}
