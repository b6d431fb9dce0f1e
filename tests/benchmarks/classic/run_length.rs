//! Run-length coding, there and back.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut plain, mut packed) = ([0_u8; 800], [0_u8; 1600]);
    fill(&mut plain, seed);
    plain.iter_mut().for_each(|byte| *byte = u8::from(*byte > 200));
    let length = pack(&plain, &mut packed);
    let restored = unpack(&packed[..length], &mut plain);
    (length + restored) as u16 + u16::from(plain[77])
}

fn pack(plain: &[u8], packed: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < plain.len() {
        let (byte, mut run) = (plain[read], 0_u8);
        while read < plain.len() && plain[read] == byte && run < 255 {
            read += 1;
            run += 1;
        }
        packed[written] = run;
        packed[written + 1] = byte;
        written += 2;
    }
    written
}

fn unpack(packed: &[u8], plain: &mut [u8]) -> usize {
    let mut written = 0;
    for pair in packed.chunks_exact(2) {
        for _ in 0..pair[0] {
            plain[written] = pair[1];
            written += 1;
        }
    }
    written
}
