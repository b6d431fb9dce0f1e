//! Known answers of `sha2`.

#![no_std]
#![no_main]

use core::hint::black_box;

use sha2::{Digest, Sha256};

petri_guest::entry!(main);

fn main() {
    // The first example of FIPS 180.
    let digest = Sha256::digest(black_box(b"abc"));
    assert!(digest[..16] == 0xba78_16bf_8f01_cfea_4141_40de_5dae_2223_u128.to_be_bytes());
    assert!(digest[16..] == 0xb003_61a3_9617_7a9c_b410_ff61_f200_15ad_u128.to_be_bytes());
    petri_guest::println!("ok");
}
