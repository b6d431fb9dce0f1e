//! `--pack`

use petri_compiler::ship::pack;
use petri_proofs::{MACHINES, boot, finish};

use crate::guests::build_with;

#[test]
fn a_packed_program_unpacks_to_the_same_one() {
    let mut random = fastrand::Rng::with_seed(3);
    // Runs and noise of lengths around those where a count needs another byte, and copies from far away.
    let mut data = Vec::new();
    for length in [1, 2, 254, 255, 256, 257, 511, 512, 513, 3000] {
        data.extend(std::iter::repeat_with(|| random.u8(..)).take(length));
        data.extend(vec![length as u8; length]);
        data.extend_from_within(length / 2..length + 1);
    }
    data.extend(std::iter::repeat_with(|| random.u8(..)).take(14_000));
    let sum = data.iter().fold(0_u16, |sum, &byte| sum.rotate_left(3) ^ u16::from(byte));
    let items = "static DATA: &[u8] = include_bytes!(\"data\");
        static mut ZEROS: [u8; 2000] = [0; 2000];
        fn main() {
            let sum = black_box(DATA).iter().fold(0_u16, |sum, &byte| sum.rotate_left(3) ^ u16::from(byte));
            petri_guest::println!(\"{sum} {}\", black_box(unsafe { &*&raw const ZEROS }).iter().all(|&byte| byte == 0));
        }";
    for machine in MACHINES {
        let program = build_with(items, &[("data", &data)], machine).unwrap().prg;
        let packed = pack(&program, machine).unwrap();
        assert!(packed.len() < program.len() - 8_000, "{machine}: {}", packed.len());
        assert_eq!(
            finish(boot(machine, &packed).unwrap()).unwrap().output,
            format!("{sum} true\n").as_bytes(),
            "{machine}"
        );
    }
}
