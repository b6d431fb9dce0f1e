//! A pool of sparks under gravity, with a life each.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy)]
struct Spark {
    x: u16,
    y: u16,
    dx: i16,
    dy: i16,
    life: u8,
}

static mut SPARKS: [Spark; 24] = [Spark { x: 0, y: 0, dx: 0, dy: 0, life: 0 }; 24];
static mut SCREEN: [[u8; 40]; 25] = [[0; 40]; 25];

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, sparks, screen, mut shown) = (Random(seed), unsafe { &mut SPARKS }, unsafe { &mut SCREEN }, 0_u16);
    for _ in 0..80 {
        if let Some(free) = sparks.iter_mut().find(|spark| spark.life == 0) {
            let dx = i16::from(random.next()) - 128;
            *free = Spark { x: 20 << 8, y: 24 << 8, dx, dy: -300 - i16::from(random.next()), life: 30 };
        }
        for spark in sparks.iter_mut().filter(|spark| spark.life > 0) {
            screen[usize::from(spark.y >> 8)][usize::from(spark.x >> 8)] = 0;
            spark.dy += 24;
            spark.dx -= spark.dx >> 4;
            spark.x = spark.x.wrapping_add_signed(spark.dx);
            spark.y = spark.y.wrapping_add_signed(spark.dy);
            spark.life -= 1;
            let (x, y) = (usize::from(spark.x >> 8), usize::from(spark.y >> 8));
            if x >= 40 || y >= 25 {
                spark.life = 0;
            } else {
                shown = shown.wrapping_add(u16::from(screen[y][x]) + 1);
                screen[y][x] = spark.life;
            }
        }
    }
    shown
}
