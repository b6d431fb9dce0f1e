//! Fixed-point arithmetic.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let product = |a: i16, b: i16| ((i32::from(a) * i32::from(b)) >> 8) as i16;
    let mut total = 0;
    for row in 0..10 {
        for column in 0..16 {
            let (cx, cy) = (column * 44 - 512 + seed as i16, row * 56 - 280);
            let (mut x, mut y) = (0, 0);
            for _ in 0..16 {
                let (xx, yy) = (product(x, x), product(y, y));
                if xx + yy > 1024 {
                    break;
                }
                (x, y) = (xx - yy + cx, 2 * product(x, y) + cy);
                total += 1;
            }
        }
    }
    total
}
