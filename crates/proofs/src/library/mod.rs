//! The standard library's own tests, from the user's `rust-src`, run on the machines.

mod build;
mod rewrite;

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use petri_compiler::stages::Unit;
use petri_compiler::{Error, Options, Program, Target};
use petri_machine::Stop;
use rayon::prelude::*;

use build::Builder;
use rewrite::{File, PANICS, RETURNS};

use crate::{PANIC_STATUS, boot};

const SUITES: [&str; 2] = ["coretests", "alloctests"];
/// Tests that share a program, so that formatting is compiled once for all of them. The C64's are halved until they fit.
const BATCH: [usize; 2] = [100, 16];
/// About half a minute of the machine's time.
const MAX_FRAMES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    /// It does not fit, or runs out of heap or of stack.
    TooLarge,
    TooSlow,
    /// It panics where it means to catch that.
    Unwinds,
    /// The compiler refuses it by name, as it does `f16` and `f128`.
    Refused,
    Failed(String),
}

/// The name and verdict of each test that rustc compiles, in the modules whose names contain `filter`.
pub fn run(machine: Target, filter: &str) -> Result<Vec<(String, Verdict)>> {
    let (builder, mut modules) = (Builder::new(machine)?, Vec::new());
    for suite in SUITES {
        let folder = builder.bare.library()?.join(suite).join("tests");
        let root = File::new(
            fs::read_to_string(folder.join("lib.rs")).with_context(|| format!("reading {}", folder.display()))?,
        );
        modules.extend(root.modules().map(|(_, module)| (suite, folder.clone(), module.to_owned())));
    }
    modules.retain(|(suite, _, module)| format!("{suite}::{module}").contains(filter));
    let run_module = |(suite, folder, module): &(&str, std::path::PathBuf, String)| {
        let Some(ir) = builder.module(suite, folder, module)? else {
            return Ok(vec![(format!("{suite}::{module}"), Verdict::Failed("the module does not compile".into()))]);
        };
        let unit = builder.bare.read(&ir)?;
        let mut tests: Vec<String> = unit
            .exports()
            .into_iter()
            .filter(|name| [RETURNS, PANICS].iter().any(|kind| name.starts_with(kind)))
            .collect();
        tests.sort();
        let verdicts = tests.chunks(BATCH[machine as usize]).flat_map(|batch| run_batch(&unit, machine, batch));
        let name = |symbol: &String| format!("{suite}::{}", symbol.split_once("::").map_or("", |(_, name)| name));
        Ok(tests.iter().map(name).zip(verdicts).collect())
    };
    Ok(modules.par_iter().with_max_len(1).map(run_module).collect::<Result<Vec<Vec<_>>>>()?.concat())
}

fn run_batch(unit: &Unit, machine: Target, tests: &[String]) -> Vec<Verdict> {
    let mut ir = "define void @petri_run(i8 %test) {\nstart:\n  switch i8 %test, label %t0 [\n".to_owned();
    (0..tests.len()).for_each(|number| _ = writeln!(ir, "i8 {number}, label %t{number}"));
    ir.push_str("]\n");
    for (number, test) in tests.iter().enumerate() {
        _ = writeln!(ir, "t{number}:\n  call void @\"{test}\"()\n  ret void");
    }
    let verdicts = match unit.with(&(ir + "}\n")).compile(&Options::new(machine)) {
        Ok(program) => tests.iter().zip(0..).map(|(test, number)| run_test(&program, machine, test, number)).collect(),
        Err(_) if tests.len() > 1 => {
            return tests.chunks(tests.len().div_ceil(2)).flat_map(|half| run_batch(unit, machine, half)).collect();
        }
        Err(Error::TooLarge { .. }) => vec![Verdict::TooLarge],
        Err(Error::Unsupported { .. }) => vec![Verdict::Refused],
        Err(error) => vec![Verdict::Failed(error.to_string())],
    };
    // Alone, a test has more room for its heap and its stack.
    let alone = |(test, verdict)| match verdict {
        Verdict::TooLarge if tests.len() > 1 => run_batch(unit, machine, std::slice::from_ref(test)).remove(0),
        verdict => verdict,
    };
    tests.iter().zip(verdicts).map(alone).collect()
}

fn run_test(program: &Program, machine: Target, test: &str, number: u8) -> Verdict {
    let (mut file, (header, origin)) =
        (program.prg.clone(), if machine == Target::St { (28, 0x1_0100) } else { (2, 0x801) });
    let chosen = program.items.iter().find(|item| item.name == "PETRI_TEST");
    chosen.into_iter().for_each(|item| file[(item.address - origin + header) as usize] = number);
    let mut computer = match boot(machine, &file) {
        Ok(computer) => computer,
        Err(error) => return Verdict::Failed(error.to_string()),
    };
    let stop = (0..MAX_FRAMES).find_map(|_| computer.run_frame().err());
    let output = String::from_utf8_lossy(&computer.take_events().output()).into_owned();
    match stop {
        Some(Stop::Exit(status)) if status == if test.starts_with(PANICS) { PANIC_STATUS } else { 0 } => {
            Verdict::Passed
        }
        _ if output.contains("memory allocation of") || output.contains("stack overflow") => Verdict::TooLarge,
        Some(Stop::Exit(PANIC_STATUS))
            if output.lines().rfind(|line| line.ends_with("catching")) == Some("catching") =>
        {
            Verdict::Unwinds
        }
        Some(stop) => {
            Verdict::Failed(format!("{stop:?}: {}", output.lines().rev().take(4).collect::<Vec<_>>().join(" | ")))
        }
        None => Verdict::TooSlow,
    }
}
