//! Large structs passed and returned by value.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[derive(Clone, Copy, PartialEq)]
struct Matrix([[i16; 9]; 9]);

#[inline(never)]
fn transpose(matrix: Matrix) -> Matrix {
    Matrix(core::array::from_fn(|row| core::array::from_fn(|column| matrix.0[column][row])))
}

#[inline(never)]
extern "C" fn spoil(mut pair: Pair) -> Pair {
    pair.0[2] += pair.1;
    black_box(pair)
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Pair([u32; 3], u32);

fn main() {
    let matrix =
        black_box(Matrix(core::array::from_fn(|row| core::array::from_fn(|column| (row * 100 + column) as i16))));
    let turned = transpose(matrix);
    println!("{:?} {} {}", turned.0[8], turned == matrix, transpose(turned) == matrix);
    let pair = black_box(Pair([1, 2, 3], 4));
    println!("{:?} {pair:?}", spoil(pair));
}
