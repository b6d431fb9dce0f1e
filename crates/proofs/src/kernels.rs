//! The kernels in `tests/benchmarks/`, measured from the first instruction of `kernel` to its return.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use petri_compiler::stages::Profile;
use petri_compiler::{Options, Program, Target};
use petri_machine::Machine;

use crate::{boot, checkout};

const MAX_STEPS: u64 = 100_000_000;
/// What only starts the program, or only serves its panics.
const OVERHEAD: &[&str] = &[
    "_start",
    "petri_main",
    "petri_exit",
    "petri_stack_overflow",
    "petri_write",
    "_interrupts",
    "petri_guest",
    "core::fmt",
    "petri_put",
    "petri_say",
    "petri_pieces",
    "panic",
    "_fail",
    "constant",
    "vtable",
];

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// CPU cycles, without those spent waiting for the bus.
    pub cycles: u64,
    /// Code and tables.
    pub bytes: u64,
    pub result: u16,
}

/// The folders of the kernels and whole programs that the compiler is tuned on.
pub const TUNED: [&str; 4] = ["classic", "tasks", "games", "programs"];
/// The folders of those whose code nobody reads.
pub const HELD_OUT: [&str; 2] = ["held-out", "held-out-programs"];

/// The Rust source of each kernel in a folder. Its C twin is beside it.
pub fn of_set(set: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(checkout("tests/benchmarks").join(set))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    paths.sort();
    Ok(paths)
}

pub fn measure_rust(source: &Path, machine: Target) -> Result<Measurement> {
    measure_build(source, &petri_compiler::build(source, &Options::new(machine))?, machine)
}

/// The same, and then again after `--train`, on the very run that is measured.
pub fn measure_with_training(source: &Path, machine: Target) -> Result<[Measurement; 2]> {
    let mut options = Options::new(machine);
    let plain = petri_compiler::build(source, &options)?;
    options.profile = Some(profile(&plain, machine)?);
    Ok([measure_build(source, &plain, machine)?, measure(&petri_compiler::build(source, &options)?, machine)?])
}

/// A whole program is one in a folder whose name ends in `programs`. Its bytes include its panics and its formatting.
fn measure_build(source: &Path, program: &Program, machine: Target) -> Result<Measurement> {
    let mut measured = measure(program, machine)?;
    if source.parent().is_some_and(|folder| folder.to_string_lossy().ends_with("programs")) {
        let empty = petri_compiler::build(&checkout("tests/benchmarks/common/empty.rs"), &Options::new(machine))?;
        measured.bytes = loaded_bytes(&program.prg, machine) - loaded_bytes(&empty.prg, machine);
    }
    Ok(measured)
}

/// What a run of a program shows, if it ends within the steps that a kernel may take.
fn profile(program: &Program, machine: Target) -> Result<Profile> {
    let (mut running, mut runs) = (boot(machine, &program.prg)?, HashMap::new());
    for _ in 0..MAX_STEPS {
        *runs.entry(running.pc()).or_default() += 1;
        if running.step().is_err() {
            return Ok(Profile::of(program, &runs));
        }
    }
    bail!("the program never ended")
}

pub fn measure(program: &Program, machine: Target) -> Result<Measurement> {
    let kernel = program.items.iter().find(|item| item.name == "kernel").context("there is no `kernel`")?;
    run(&mut *boot(machine, &program.prg)?, machine, kernel.address, kernel_bytes(program))
}

/// Code and data, without GEMDOS's header and relocations.
fn loaded_bytes(prg: &[u8], machine: Target) -> u64 {
    match machine {
        Target::St => prg[2..10].as_chunks().0.iter().map(|&length| u64::from(u32::from_be_bytes(length))).sum(),
        Target::C64 => prg.len() as u64,
    }
}

fn kernel_bytes(program: &Program) -> u64 {
    let file_end = program.items[0].address + program.prg.len() as u32;
    let is_table = |item: &petri_compiler::Item| item.address + item.size <= file_end && !item.name.contains(' ');
    let counted = program
        .items
        .iter()
        .filter(|item| (item.is_code || is_table(item)) && !OVERHEAD.iter().any(|part| item.name.contains(part)));
    counted.map(|item| u64::from(item.size)).sum::<u64>() + nameless_tables(&program.assembly)
}

/// The bytes of the constants and of the compiler's own tables that a listing's kernel reads, or reaches through them.
fn nameless_tables(listing: &str) -> u64 {
    let sections = listing.split("\n\n; ").filter_map(|section| {
        let (title, body) = section.split_once('\n')?;
        let (name, size) = title.rsplit_once(" bytes at ")?.0.rsplit_once(": ")?;
        Some((name, size.parse::<u64>().ok()?, body.split("@panics:").next()?))
    });
    let (mut tables, others): (Vec<_>, Vec<_>) =
        sections.partition(|(name, ..)| *name == "constant" || name.starts_with("table of "));
    let counted = others.iter().filter(|(name, ..)| !OVERHEAD.iter().any(|part| name.contains(part)));
    let (mut pending, mut bytes) = (counted.map(|&(.., body)| body).collect::<Vec<_>>(), 0);
    while let Some(body) = pending.pop() {
        let code = body.lines().filter(|line| !line.starts_with(';'));
        let words: Vec<_> = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        for (_, size, body) in
            tables.extract_if(.., |(.., it)| it.split(':').next().is_some_and(|it| words.contains(&it)))
        {
            bytes += size;
            pending.push(body);
        }
    }
    bytes
}

pub fn run(machine: &mut dyn Machine, target: Target, kernel: u32, bytes: u64) -> Result<Measurement> {
    let register = |machine: &dyn Machine, names: &[&str]| {
        let found = machine
            .registers()
            .into_iter()
            .find(|register| names.iter().any(|name| register.name.eq_ignore_ascii_case(name)));
        found.map(|register| register.value).with_context(|| format!("there is no register {names:?}"))
    };
    let start = run_to(&mut *machine, kernel)?;
    let stack = register(&*machine, &["a7", "sp", "s"])?;
    let byte = |address: u32| machine.peek(address).unwrap_or(0);
    let caller = match target {
        Target::St => u32::from_be_bytes([0, 1, 2, 3].map(|offset| byte(stack + offset))),
        Target::C64 => u32::from(u16::from_le_bytes([1, 2].map(|offset| byte((stack | 0x100) + offset)))) + 1,
    };
    let cycles = run_to(&mut *machine, caller)? - start;
    let result = match target {
        Target::St => register(&*machine, &["d0"])?,
        Target::C64 => register(&*machine, &["a"])? | register(&*machine, &["x"])? << 8,
    };
    Ok(Measurement { cycles, bytes, result: result as u16 })
}

/// Returns the CPU's cycles on arrival.
pub fn run_to(machine: &mut dyn Machine, address: u32) -> Result<u64> {
    for _ in 0..MAX_STEPS {
        if machine.pc() == address {
            return Ok(machine.stats().cycles - machine.stats().stalled);
        }
        machine.step().map_err(|stop| anyhow!("the program stopped: {stop:?}"))?;
    }
    bail!("the program never got to ${address:x}")
}
