//! Invaders that march together, and shots that thin them out.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, Default)]
struct Invader {
    x: u8,
    y: u8,
    kind: u8,
    alive: bool,
}

fn march(invaders: &mut [Invader], step: &mut i8) {
    let at_edge = invaders.iter().any(|it| it.alive && if *step > 0 { it.x >= 230 } else { it.x <= 10 });
    if at_edge {
        *step = -*step;
    }
    for invader in invaders.iter_mut().filter(|it| it.alive) {
        if at_edge {
            invader.y += 4;
        } else {
            invader.x = invader.x.wrapping_add_signed(*step);
        }
    }
}

fn shoot(invaders: &mut [Invader], x: u8) -> u16 {
    let Some(hit) = invaders.iter_mut().rev().find(|it| it.alive && x.wrapping_sub(it.x) < 6) else { return 0 };
    hit.alive = false;
    [30, 20, 20, 10, 10][usize::from(hit.kind)] + u16::from(hit.y)
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut invaders, mut step, mut score) = (Random(seed), [Invader::default(); 40], 4, 0);
    for (invader, n) in invaders.iter_mut().zip(0_u8..) {
        *invader = Invader { x: 20 + n % 8 * 16, y: 20 + n / 8 * 12, kind: n / 8, alive: true };
    }
    for _ in 0..80 {
        march(&mut invaders, &mut step);
        score += shoot(&mut invaders, random.next());
    }
    score
}
