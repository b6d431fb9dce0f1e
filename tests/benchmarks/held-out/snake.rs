//! A snake in a ring buffer, which turns before it would hit something.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

const STEPS: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Copy, Default)]
struct Square {
    x: u8,
    y: u8,
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut field, mut body) = (Random(seed), [[0_u8; 32]; 20], [Square::default(); 64]);
    let (mut head, mut tail, mut way, mut eaten) = (0, 0, 0, 0_u16);
    body[0] = Square { x: 10, y: 10 };
    field[10][10] = 1;
    for tick in 0..600_u16 {
        if tick % 4 == 0 {
            let (x, y) = (random.next() % 32, random.next() % 16 + 2);
            let square = &mut field[usize::from(y)][usize::from(x)];
            if *square == 0 {
                *square = 2;
            }
        }
        for _ in 0..4 {
            let (dx, dy) = STEPS[way];
            let (x, y) = (body[head].x.wrapping_add_signed(dx), body[head].y.wrapping_add_signed(dy));
            if x >= 32 || y >= 20 || field[usize::from(y)][usize::from(x)] == 1 {
                way = (way + 1) % 4;
                continue;
            }
            let food = field[usize::from(y)][usize::from(x)] == 2;
            head = (head + 1) % 64;
            body[head] = Square { x, y };
            field[usize::from(y)][usize::from(x)] = 1;
            eaten += u16::from(food);
            if !food || eaten > 20 {
                field[usize::from(body[tail].y)][usize::from(body[tail].x)] = 0;
                tail = (tail + 1) % 64;
            }
            break;
        }
        if random.next() < 40 {
            way = (way + 1) % 4;
        }
    }
    eaten * 256 + u16::from(body[head].x) + u16::from(body[head].y)
}
