//! Runs `coretests` and `alloctests` on the machines, and compares the failures with the list of known ones.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use petri_compiler::Target;
use petri_proofs::library::{self, Verdict};

/// Each line has a machine, a test and its cause.
const KNOWN_FAILURES: &str = include_str!("../library/known-failures.txt");

#[derive(Parser)]
struct Arguments {
    /// Only the modules whose names contain this, such as `coretests::iter`.
    #[arg(default_value = "")]
    filter: String,
    /// Only this machine.
    #[arg(long)]
    machine: Option<Target>,
}

fn main() -> Result<ExitCode> {
    let (Arguments { filter, machine }, mut is_as_known) = (Arguments::parse(), true);
    for machine in Target::ALL.into_iter().filter(|&each| machine.is_none_or(|only| only == each)) {
        let listed =
            KNOWN_FAILURES.lines().filter_map(|line| line.strip_prefix(machine.word())?.split_whitespace().next());
        let mut known: BTreeSet<&str> = listed.filter(|test| test.contains(&filter)).collect();
        let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
        for (test, mut verdict) in library::run(machine, &filter)? {
            if let Verdict::Failed(how) = &mut verdict {
                let how = std::mem::take(how);
                if !known.remove(&*test) {
                    println!("{machine} {test} fails: {how}");
                    is_as_known = false;
                }
            }
            *counts.entry(verdict).or_default() += 1;
        }
        known.iter().for_each(|test| println!("{machine} {test} is listed, and does not fail"));
        is_as_known &= known.is_empty() && counts.contains_key(&Verdict::Passed);
        let count = |verdict| counts.get(&verdict).copied().unwrap_or(0);
        let [passed, failed] = [Verdict::Passed, Verdict::Failed(String::new())].map(count);
        let [large, slow, unwinding, refused] =
            [Verdict::TooLarge, Verdict::TooSlow, Verdict::Unwinds, Verdict::Refused].map(count);
        println!(
            "{machine}: {passed} pass and {failed} fail; {large} need more memory, {slow} more time and {unwinding} \
             unwinding, and {refused} are refused"
        );
    }
    Ok(ExitCode::from(u8::from(!is_as_known)))
}
