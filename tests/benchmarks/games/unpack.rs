//! Unpacking literals, runs and copies.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/fill.rs");

static mut PACKED: [u8; 600] = [0; 600];
static mut PLAIN: [u8; 6000] = [0; 6000];

#[inline(never)]
fn unpack(packed: &[u8], plain: &mut [u8]) -> usize {
    let (mut from, mut to) = (0, 256);
    while from + 10 < packed.len() {
        let token = packed[from];
        from += 1;
        match token >> 6 {
            0 => {
                for _ in 0..=token & 7 {
                    plain[to] = packed[from];
                    (from, to) = (from + 1, to + 1);
                }
            }
            1 => {
                let length = usize::from(token & 31) + 2;
                plain[to..to + length].fill(packed[from]);
                (from, to) = (from + 1, to + length);
            }
            _ => {
                let distance = usize::from(packed[from]) + 1;
                from += 1;
                for _ in 0..(token & 15) + 3 {
                    plain[to] = plain[to - distance];
                    to += 1;
                }
            }
        }
    }
    to
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (packed, plain, mut sum) = (unsafe { &mut PACKED }, unsafe { &mut PLAIN }, 0);
    for round in 0..3 {
        fill(packed, seed + round);
        let end = unpack(packed, plain);
        sum += end as u16 + u16::from(plain[end - 7]);
    }
    sum
}
