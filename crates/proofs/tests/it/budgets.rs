use petri_compiler::Target;
use petri_proofs::{MACHINES, checkout, kernels};
use rayon::prelude::*;

/// Another rustc may do a little worse.
const SLACK_PERCENT: u64 = 5;

#[test]
fn kernels_give_their_results_within_their_budgets_of_cycles() {
    let table = std::fs::read_to_string(checkout("tests/benchmarks/budgets.txt")).unwrap();
    let rows: Vec<Vec<&str>> =
        table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_whitespace().collect()).collect();
    let sources = kernels::all().unwrap();
    assert_eq!(sources.len(), rows.len());
    sources.par_iter().zip(rows).for_each(|(source, row)| {
        assert_eq!(source.file_stem().unwrap(), row[0]);
        for (machine, budget) in MACHINES.into_iter().zip(&row[2..]) {
            let (measured, budget) = (kernels::measure_rust(source, machine).unwrap(), budget.parse::<u64>().unwrap());
            assert_eq!(measured.result.to_string(), row[1], "{} on the {machine}", row[0]);
            assert!(
                measured.cycles * 100 <= budget * (100 + SLACK_PERCENT),
                "{} on the {machine} takes {}",
                row[0],
                measured.cycles
            );
        }
    });
}

/// `move.l (a1)+,(a0)+` takes 20 cycles, and `move.l d0,(a0)+` 12.
#[test]
fn the_68000_copies_and_fills_within_a_fifth_of_its_quickest_plain_instructions() {
    for (work, cycles_a_long) in [("to.copy_from_slice(from)", 20), ("to.fill(seed as u8)", 12)] {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("kernel.rs");
        let text = format!(
            "#![no_std]\n#![no_main]\n#![allow(warnings, static_mut_refs)]\ninclude!({:?});
            static mut AREA: [u8; 16000] = [0; 16000];
            #[unsafe(no_mangle)] #[inline(never)] extern \"C\" fn kernel(seed: u16) -> u16 {{
                let (to, from) = core::hint::black_box(unsafe {{ AREA.split_at_mut(8000) }});
                {work};
                seed
            }}",
            checkout("tests/benchmarks/common/main.rs")
        );
        std::fs::write(&source, text).unwrap();
        let cycles = kernels::measure_rust(&source, Target::St).unwrap().cycles;
        assert!(cycles * 10 < 2000 * cycles_a_long * 12, "{work} takes {cycles}");
    }
}
