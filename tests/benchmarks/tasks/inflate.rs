//! Decoding Deflate's fixed Huffman code, a bit at a time.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

const COUNTS: [u8; 10] = [0, 0, 0, 0, 0, 0, 0, 24, 152, 112];

struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
    held: u8,
    left: u8,
}

impl Bits<'_> {
    fn bit(&mut self) -> u8 {
        if self.left == 0 {
            (self.held, self.left, self.at) = (self.bytes[self.at], 8, self.at + 1);
        }
        let bit = self.held & 1;
        (self.held, self.left) = (self.held >> 1, self.left - 1);
        bit
    }

    fn symbol(&mut self, symbols: &[u16; 288]) -> u16 {
        let (mut code, mut first, mut index) = (0, 0, 0);
        for &count in &COUNTS[1..] {
            code |= u16::from(self.bit());
            if code < first + u16::from(count) {
                return symbols[usize::from(index + code - first)];
            }
            index += u16::from(count);
            (first, code) = ((first + u16::from(count)) << 1, code << 1);
        }
        256
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut packed, mut plain, mut symbols, mut end) = ([0; 600], [0_u8; 2100], [0; 288], 32);
    fill(&mut packed, seed);
    for (symbol, n) in symbols.iter_mut().zip(0..) {
        *symbol = match n {
            0..24 => n + 256,
            24..168 => n - 24,
            168..176 => n + 112,
            _ => n - 32,
        };
    }
    let mut bits = Bits { bytes: &packed, at: 0, held: 0, left: 0 };
    while end < 2000 && bits.at < 590 {
        let symbol = bits.symbol(&symbols);
        if symbol < 256 {
            plain[end] = symbol as u8;
            end += 1;
        } else {
            let distance = 1 + usize::from((0..5).fold(0, |code, _| code << 1 | bits.bit()));
            for _ in 0..symbol - 253 {
                plain[end] = plain[end - distance];
                end += 1;
            }
        }
    }
    end as u16 ^ u16::from(plain[end - 3]) << 8
}
