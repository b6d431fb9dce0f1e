use petri_compiler::Target;
use petri_proofs::{MACHINES, checkout, kernels};
use rayon::prelude::*;

/// Another rustc may do a little worse.
const SLACK_PERCENT: u64 = 5;

#[test]
fn kernels_give_their_results_within_their_budgets_of_cycles() {
    let table = std::fs::read_to_string(checkout("tests/benchmarks/budgets.txt")).unwrap();
    let rows = table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_whitespace().collect());
    let rows: Vec<Vec<&str>> = rows.collect();
    let sources: Vec<_> = kernels::TUNED.iter().flat_map(|set| kernels::of_set(set).unwrap()).collect();
    let measure = |source: &std::path::PathBuf| {
        let (name, [st, c64]) =
            (source.file_stem().unwrap(), MACHINES.map(|it| kernels::measure_rust(source, it).unwrap()));
        assert_eq!(st.result, c64.result, "{name:?}");
        let is_within = |row: &Vec<&str>| {
            let fits = |cycles, budget: &str| cycles * 100 <= budget.parse::<u64>().unwrap() * (100 + SLACK_PERCENT);
            name == row[0] && st.result.to_string() == row[1] && fits(st.cycles, row[2]) && fits(c64.cycles, row[3])
        };
        (rows.iter().any(is_within), format!("{:16} {:6} {:8} {:8}", name.display(), st.result, st.cycles, c64.cycles))
    };
    let measured: Vec<_> = sources.par_iter().map(measure).collect();
    let wrong: Vec<&str> = measured.iter().filter(|(is_within, _)| !is_within).map(|(_, row)| &**row).collect();
    assert!(wrong.is_empty() && rows.len() == sources.len(), "these were measured:\n{}", wrong.join("\n"));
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
