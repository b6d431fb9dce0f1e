use petri_proofs::{MACHINES, checkout, kernels};
use rayon::prelude::*;

/// Another rustc may do a little worse.
const SLACK_PERCENT: u64 = 5;

#[test]
fn kernels_give_their_results_within_their_budgets_of_cycles() {
    let table = std::fs::read_to_string(checkout("benchmarks/budgets.txt")).unwrap();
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
