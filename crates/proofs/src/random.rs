//! Runs random programs on both machines against their native results.

use std::ops::Range;

use anyhow::Result;
use petri_compiler::{Error, Target};
use rayon::prelude::*;

use crate::{Level, MACHINES, Outcome, check, generator, run_natively};

/// Programs that share one guest, since starting rustc and compiling `core::fmt` take longer than a program does.
const BATCH: u64 = 8;

#[derive(Default)]
pub struct Report {
    /// How many programs gave the native result on each machine.
    pub agreed: [u64; 2],
    /// How many did not fit in the C64 even alone.
    pub too_large: u64,
    pub failures: Vec<String>,
}

pub fn run(seeds: Range<u64>) -> Report {
    let batches: Vec<_> =
        seeds.clone().step_by(BATCH as usize).map(|first| first..seeds.end.min(first + BATCH)).collect();
    let reports: Vec<Report> = batches
        .into_par_iter()
        .map(|batch| {
            let mut report = Report::default();
            if let Err(error) = report.add(batch.clone()) {
                report.failures.push(format!("seeds {batch:?}: {error:#}"));
            }
            report.failures.iter().for_each(|failure| eprintln!("{}", failure.lines().next().unwrap_or_default()));
            report
        })
        .collect();
    reports.into_iter().fold(Report::default(), |sum, report| Report {
        agreed: [0, 1].map(|machine| sum.agreed[machine] + report.agreed[machine]),
        too_large: sum.too_large + report.too_large,
        failures: [sum.failures, report.failures].concat(),
    })
}

impl Report {
    fn add(&mut self, seeds: Range<u64>) -> Result<()> {
        let (folder, level) = (tempfile::tempdir()?, Level::nth((seeds.start / BATCH) as usize));
        let source = folder.path().join("random.rs");
        std::fs::write(&source, generator::guest(seeds.clone()))?;
        let expected = run_natively(&source, level)?;
        anyhow::ensure!(expected.status == 0, "it panics natively:\n{}", String::from_utf8_lossy(&expected.output));
        let lines: Vec<&[u8]> = expected.output.split_inclusive(|&byte| byte == b'\n').collect();
        for (index, machine) in MACHINES.into_iter().enumerate() {
            let mut pending = vec![seeds.clone()];
            while let Some(part) = pending.pop() {
                std::fs::write(&source, generator::guest(part.clone()))?;
                let output = lines[(part.start - seeds.start) as usize..(part.end - seeds.start) as usize].concat();
                let count = part.end - part.start;
                match check(&source, &level.options(machine), &Outcome { output, status: 0 }, false) {
                    Ok(()) => self.agreed[index] += count,
                    Err(error)
                        if machine == Target::C64 && matches!(error.downcast_ref(), Some(Error::TooLarge { .. })) =>
                    {
                        match count {
                            1 => self.too_large += 1,
                            _ => pending.extend([part.start..part.start + count / 2, part.start + count / 2..part.end]),
                        }
                    }
                    Err(error) => {
                        self.failures.push(format!("seeds {part:?} on the {machine} at {level:?}: {error:#}"))
                    }
                }
            }
        }
        Ok(())
    }
}
