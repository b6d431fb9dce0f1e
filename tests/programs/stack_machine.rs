//! An interpreter over an enum.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[derive(Clone, Copy)]
enum Op {
    Push(i32),
    Add,
    Multiply,
    Duplicate,
    Swap,
    Over,
    Drop,
    Decrement,
    JumpIfNotZero(u8),
    Print,
}

fn main() {
    use Op::*;
    let code = black_box([
        Push(1),
        Push(10),
        Swap,
        Over,
        Multiply,
        Swap,
        Decrement,
        Duplicate,
        JumpIfNotZero(2),
        Drop,
        Push(-1),
        Add,
        Print,
    ]);
    let (mut stack, mut top, mut next) = ([0; 8], 0, 0);
    while let Some(&op) = code.get(next) {
        next += 1;
        match op {
            Push(value) => (stack[top], top) = (value, top + 1),
            Add => (stack[top - 2], top) = (stack[top - 2] + stack[top - 1], top - 1),
            Multiply => (stack[top - 2], top) = (stack[top - 2] * stack[top - 1], top - 1),
            Duplicate => (stack[top], top) = (stack[top - 1], top + 1),
            Over => (stack[top], top) = (stack[top - 2], top + 1),
            Swap => stack.swap(top - 1, top - 2),
            Drop => top -= 1,
            Decrement => stack[top - 1] -= 1,
            JumpIfNotZero(target) => (next, top) = (if stack[top - 1] != 0 { target.into() } else { next }, top - 1),
            Print => println!("{}", stack[top - 1]),
        }
    }
}
