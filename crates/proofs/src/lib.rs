//! Evidence about the compiler: its output, run on the machines, against the same source run natively.

pub mod call_graphs;
pub mod generator;
pub mod kernels;
pub mod library;
pub mod random;
pub mod random_ir;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use petri_c64::C64;
pub use petri_compiler::stages::Outcome;
use petri_compiler::stages::Unit;
use petri_compiler::{Medium, Options, Program, Target, stages};
use petri_machine::{Machine, Stop};
use petri_st::St;

/// The compiler spends a quarter of its time in the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub const MACHINES: [Target; 2] = [Target::St, Target::C64];
const MAX_FRAMES: usize = 30_000;
const PANIC_STATUS: u8 = 101;

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new("")).join(path)
}

/// What rustc is asked to do.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub number: usize,
    pub optimisation: &'static str,
    pub overflow_checks: bool,
}

impl Level {
    pub const COUNT: usize = 10;

    /// Goes round all levels, with and without overflow checks.
    pub fn nth(number: usize) -> Self {
        let optimisation = ["3", "s", "1", "z", "2"][number % 5];
        Self { number: number % Self::COUNT, optimisation, overflow_checks: number % 2 == 1 }
    }

    pub fn options(self, machine: Target) -> Options {
        let mut options = Options::new(machine);
        options.opt_level = Some(self.optimisation.into());
        options.overflow_checks = Some(self.overflow_checks);
        options
    }
}

pub fn boot(machine: Target, program: &[u8]) -> Result<Box<dyn Machine>> {
    Ok(match machine {
        Target::St => Box::new(St::with_program(program, &petri_st::Options::default())?),
        Target::C64 => Box::new(C64::new(Some(&petri_c64::Program::parse(program)?), &petri_c64::Options::default())?),
    })
}

/// A C64 program's `.crt` or `.d64`, with its own files and more.
pub fn ship(program: &Program, medium: Medium, added: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    use petri_compiler::ship::{DiskFormat, Extra, cartridge, fast_disk};
    let files = added.iter().copied().chain(program.files.iter().map(|(name, bytes)| (&**name, &**bytes)));
    let extras: Vec<_> = files.map(|(name, bytes)| Extra { name: name.into(), bytes: bytes.into() }).collect();
    match medium {
        Medium::Cartridge => cartridge("test", program, &program.prg, &extras),
        _ => fast_disk(DiskFormat::D64, "test", &program.prg, &extras),
    }
    .map_err(anyhow::Error::msg)
}

/// Runs a machine until its program exits.
pub fn finish(mut machine: Box<dyn Machine>) -> Result<Outcome> {
    let stop = (0..MAX_FRAMES).find_map(|_| machine.run_frame().err());
    let output = machine.take_events().output();
    match stop {
        Some(Stop::Exit(status)) => Ok(Outcome { output, status }),
        other => bail!("it did not exit ({other:?}), and printed:\n{}", String::from_utf8_lossy(&output)),
    }
}

/// Runs a single-file guest on the host. A panic's message joins the output, in the form that the machines give it.
pub fn run_natively(source: &Path, level: Level) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let executable = folder.path().join("native");
    stages::native(source, &executable, &Level { optimisation: "0", ..level }.options(Target::St))?;
    let run = Command::new(&executable).env("RUST_BACKTRACE", "0").output()?;
    let (mut output, status) = (run.stdout, run.status.code().context("the native program was killed")? as u8);
    if status == PANIC_STATUS {
        let message = String::from_utf8(run.stderr)?;
        let span = message.find("panicked at").zip(message.find("note: run with"));
        let message = span.map_or("", |(start, end)| &message[start..end]);
        // The machines name the library's files without the toolchain's folder.
        let in_library = message.strip_prefix("panicked at /").and_then(|rest| rest.split_once("/library/"));
        output.extend(in_library.map_or(message.into(), |(_, rest)| format!("panicked at {rest}")).bytes());
    }
    Ok(Outcome { output, status })
}

/// Checks that a guest does the same on a machine as `expected`, and in the IR interpreter too if `interpreted`.
/// If not, the error names the first pass after which the interpreter goes wrong.
pub fn check(source: &Path, options: &Options, expected: &Outcome, interpreted: bool) -> Result<()> {
    check_unit(&Unit::read(&stages::front_end(source, options)?, options.machine), options, expected, interpreted)
}

pub fn check_unit(unit: &Unit, options: &Options, expected: &Outcome, interpreted: bool) -> Result<()> {
    let actual = finish(boot(options.machine, &unit.clone().compile(options)?.prg)?);
    let is_right_after =
        |passes: &usize| unit.clone().interpret(options, *passes).is_ok_and(|outcome| outcome == *expected);
    let ends = [0, stages::passes(options).len()];
    if actual.as_ref().is_ok_and(|actual| actual == expected) && (!interpreted || ends.iter().all(is_right_after)) {
        return Ok(());
    }
    let stages = ["reading LLVM's IR"].into_iter().chain(stages::passes(options));
    let culprit = stages.enumerate().find(|(passes, _)| !is_right_after(passes));
    let culprit = culprit.map_or("the back end".into(), |(passes, name)| format!("{name} (pass {passes})"));
    let actual = actual.with_context(|| format!("it goes wrong in {culprit}"))?;
    let show = |outcome: &Outcome| format!("{}status {}", String::from_utf8_lossy(&outcome.output), outcome.status);
    ensure!(
        actual == *expected,
        "it goes wrong in {culprit}\n--- natively\n{}\n--- on the machine\n{}",
        show(expected),
        show(&actual)
    );
    bail!("the interpreter alone goes wrong, in {culprit}")
}

/// Checks a single-file guest on both machines, and describes each failure.
pub fn compare_with_native(source: &Path, level: Level, interpreted: bool) -> Vec<String> {
    let expected = match run_natively(source, level) {
        Ok(expected) => expected,
        Err(error) => return vec![format!("{}: {error:#}", source.display())],
    };
    let failure = |machine| {
        let error = check(source, &level.options(machine), &expected, interpreted).err()?;
        Some(format!("{} on the {machine} at {level:?}: {error:#}", source.display()))
    };
    MACHINES.into_iter().filter_map(failure).collect()
}
