//! The key schedule and the rounds of AES-256, with a table that it works out first.

#![no_std]
#![no_main]
#![allow(clippy::needless_range_loop)]

include!("../common/main.rs");
include!("../common/fill.rs");

fn double(x: u8) -> u8 {
    if x & 0x80 != 0 { x << 1 ^ 0x1b } else { x << 1 }
}

fn make_table(table: &mut [u8; 256]) {
    let (mut powers, mut x) = ([0; 256], 1);
    for power in &mut powers {
        (*power, x) = (x, x ^ double(x));
    }
    for i in 0..255 {
        let (mut inverse, mut sum) = (powers[255 - i], 0x63);
        for _ in 0..5 {
            (sum, inverse) = (sum ^ inverse, inverse.rotate_left(1));
        }
        table[usize::from(powers[i])] = sum;
    }
    table[0] = 0x63;
}

fn expand(keys: &mut [u8; 240], table: &[u8; 256]) {
    let mut constant = 1;
    for i in 32..240 {
        let before = match i % 32 {
            0..4 => table[usize::from(keys[(i & !3) - 4 + (i + 1) % 4])],
            16..20 => table[usize::from(keys[i - 4])],
            _ => keys[i - 4],
        };
        keys[i] = keys[i - 32] ^ before;
        if i % 32 == 0 {
            (keys[i], constant) = (keys[i] ^ constant, double(constant));
        }
    }
}

fn encrypt(block: &mut [u8; 16], keys: &[u8; 240], table: &[u8; 256]) {
    for round in 0..14 {
        let mut shifted = [0; 16];
        for i in 0..16 {
            shifted[i * 13 % 16] = table[usize::from(block[i] ^ keys[round * 16 + i])];
        }
        *block = shifted;
        if round < 13 {
            for column in block.chunks_exact_mut(4) {
                let (a, b, c, d) = (column[0], column[1], column[2], column[3]);
                let all = a ^ b ^ c ^ d;
                column[0] = a ^ all ^ double(a ^ b);
                column[1] = b ^ all ^ double(b ^ c);
                column[2] = c ^ all ^ double(c ^ d);
                column[3] = d ^ all ^ double(d ^ a);
            }
        }
    }
    for i in 0..16 {
        block[i] ^= keys[224 + i];
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut table, mut keys, mut block) = ([0; 256], [0; 240], [0; 16]);
    make_table(&mut table);
    fill(&mut keys[..32], seed);
    expand(&mut keys, &table);
    for _ in 0..16 {
        encrypt(&mut block, &keys, &table);
    }
    u16::from_le_bytes([block[0], block[15]])
}
