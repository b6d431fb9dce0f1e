//! Runs many random programs on both machines against their native results.

use std::ops::Range;
use std::process::ExitCode;

use clap::Parser;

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
}

fn main() -> ExitCode {
    let Arguments { first, count, print } = Arguments::parse();
    let seeds: Range<u64> = first..first + count;
    if print {
        print!("{}", petri_proofs::generator::guest(seeds));
        return ExitCode::SUCCESS;
    }
    let report = petri_proofs::random::run(seeds);
    report.failures.iter().for_each(|failure| println!("{failure}\n"));
    println!(
        "{} programs agree on the ST and {} on the C64; {} are too large for the C64",
        report.agreed[0], report.agreed[1], report.too_large
    );
    ExitCode::from(u8::from(!report.failures.is_empty()))
}
