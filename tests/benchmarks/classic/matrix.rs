//! Matrix multiplication.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut a, mut b, mut c) = ([[0_i16; 20]; 20], [[0_i16; 20]; 20], [[0_i16; 20]; 20]);
    for i in 0..20 {
        for j in 0..20 {
            a[i][j] = (i + j) as i16 - seed as i16;
            b[i][j] = (i ^ j) as i16;
        }
    }
    for i in 0..20 {
        for j in 0..20 {
            c[i][j] = (0..20).map(|k| a[i][k] * b[k][j]).sum();
        }
    }
    c.as_flattened().iter().fold(0, |sum, &x| sum ^ x as u16)
}
