//! A bytecode interpreter.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut stack, mut top, mut next) = ([0_u16; 16], 0, 0);
    stack[0] = seed;
    loop {
        let op = PROGRAM[next];
        next += 1;
        match op {
            0 => return stack[top],
            1 => {
                top += 1;
                stack[top] = PROGRAM[next].into();
                next += 1;
            }
            2 => {
                top -= 1;
                stack[top] = stack[top].wrapping_add(stack[top + 1]);
            }
            3 => {
                top -= 1;
                stack[top] ^= stack[top + 1];
            }
            4 => {
                top += 1;
                stack[top] = stack[top - 1];
            }
            5 => stack.swap(top, top - 1),
            6 => stack[top] <<= 1,
            7 => stack[top] -= 1,
            8 => top -= 1,
            _ => {
                next = if stack[top] != 0 { PROGRAM[next].into() } else { next + 1 };
            }
        }
    }
}

static PROGRAM: [u8; 17] = [1, 250, 5, 4, 6, 3, 1, 77, 2, 5, 7, 9, 2, 8, 4, 2, 0];
