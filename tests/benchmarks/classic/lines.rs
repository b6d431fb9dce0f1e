//! Bresenham's lines in a bitmap.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut bitmap = [0_u8; 40 * 100];
    for n in 0..20 {
        line(&mut bitmap, (n * 7 + seed as i16, n), (319 - n * 15, 99 - n * 2));
    }
    bitmap.iter().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into()))
}

fn line(bitmap: &mut [u8; 4000], (mut x, mut y): (i16, i16), to: (i16, i16)) {
    let (dx, dy) = ((to.0 - x).abs(), -(to.1 - y).abs());
    let (step_x, step_y) = (if x < to.0 { 1 } else { -1 }, if y < to.1 { 1 } else { -1 });
    let mut error = dx + dy;
    loop {
        bitmap[y as usize * 40 + x as usize / 8] |= 0x80 >> (x & 7);
        if (x, y) == to {
            return;
        }
        let doubled = 2 * error;
        if doubled >= dy {
            (error, x) = (error + dy, x + step_x);
        }
        if doubled <= dx {
            (error, y) = (error + dx, y + step_y);
        }
    }
}
