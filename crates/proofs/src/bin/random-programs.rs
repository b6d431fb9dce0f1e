//! Runs many random programs on both machines against their native results.

use std::ops::Range;
use std::process::ExitCode;

use clap::Parser;
use petri_proofs::generator;

#[derive(Parser)]
struct Arguments {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many programs to run.
    #[arg(long, default_value_t = 5000)]
    count: u64,
    /// Prints their source instead.
    #[arg(long)]
    print: bool,
    /// Random call graphs over two crates, with interrupts and assembly, instead of arithmetic and loops.
    #[arg(long)]
    call_graphs: bool,
}

fn main() -> ExitCode {
    let Arguments { first, count, print, call_graphs } = Arguments::parse();
    let seeds: Range<u64> = first..first + count;
    if print {
        let graphs = || seeds.clone().flat_map(generator::calls::crates).collect();
        print!("{}", if call_graphs { graphs() } else { generator::guest(seeds.clone()) });
        return ExitCode::SUCCESS;
    }
    if call_graphs {
        let failures = petri_proofs::call_graphs::run(seeds);
        failures.iter().for_each(|failure| println!("{failure}\n"));
        println!("{} of {count} call graphs agree on both machines", count - failures.len() as u64);
        return ExitCode::from(u8::from(!failures.is_empty()));
    }
    let report = petri_proofs::random::run(seeds);
    report.failures.iter().for_each(|failure| println!("{failure}\n"));
    println!(
        "{} programs agree on the ST and {} on the C64; {} are too large for the C64",
        report.agreed[0], report.agreed[1], report.too_large
    );
    ExitCode::from(u8::from(!report.failures.is_empty()))
}
