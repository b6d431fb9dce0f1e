//! A walker against the tiles under its corners.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

static mut MAP: [[u8; 40]; 25] = [[0; 40]; 25];

struct Hero {
    x: u16,
    y: u16,
    vx: i8,
    vy: i8,
    ground: bool,
}

fn solid(map: &[[u8; 40]; 25], x: u16, y: u16) -> bool {
    let (c, r) = (usize::from(x / 8), usize::from(y / 8));
    c >= 40 || r >= 25 || map[r][c] > 235
}

#[inline(never)]
fn blocked(map: &[[u8; 40]; 25], x: u16, y: u16) -> bool {
    for r in y / 8..=(y + 11) / 8 {
        for c in x / 8..=(x + 9) / 8 {
            if solid(map, c * 8, r * 8) {
                return true;
            }
        }
    }
    false
}

#[inline(never)]
fn step(h: &mut Hero, map: &[[u8; 40]; 25]) {
    if h.ground {
        h.vy = -7;
    } else if h.vy < 6 {
        h.vy += 1;
    }
    let nx = h.x.wrapping_add(h.vx as u16);
    if nx > 400 || blocked(map, nx, h.y) {
        h.vx = -h.vx;
    } else {
        h.x = nx;
    }
    let ny = h.y.wrapping_add(h.vy as u16);
    h.ground = false;
    if ny > 400 || blocked(map, h.x, ny) {
        h.ground = h.vy > 0;
        h.vy = 0;
    } else {
        h.y = ny;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let map = unsafe { &mut MAP };
    fill(map.as_flattened_mut(), seed);
    let mut sum = 0_u16;
    for n in 0..8 {
        let mut h = Hero { x: 20 + n * 33, y: 10 + n * 17, vx: 2, vy: 0, ground: false };
        for _ in 0..60 {
            step(&mut h, map);
        }
        sum += h.x + h.y;
    }
    sum
}
