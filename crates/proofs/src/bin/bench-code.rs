//! Prints how the compiler's code compares with gcc's and Oscar64's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use petri_compiler::Target;
use petri_machine::{Executable, Segment};
use petri_proofs::kernels::{self, Measurement, measure_with_training};
use petri_proofs::{boot, checkout};
use rayon::prelude::*;

#[derive(Parser)]
struct Arguments {
    /// Kernels, or folders of `tests/benchmarks`. By default all
    kernels: Vec<String>,
    /// The compiler to compare the 6502's code with. Without it, only the 68000's is measured
    #[arg(long, value_name = "FILE")]
    oscar64: Option<PathBuf>,
    /// Leave out the 68000
    #[arg(long, requires = "oscar64")]
    only_6502: bool,
}

const ST_ORIGIN: u32 = 0x1_0100;

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("running {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The address on the line that ends with `name`, in a listing of symbols.
fn address(listing: &str, column: usize, name: &str) -> Result<u32> {
    let line = listing
        .lines()
        .find(|line| line.split_whitespace().last() == Some(name))
        .with_context(|| format!("there is no {name}"))?;
    Ok(u32::from_str_radix(line.split_whitespace().nth(column).unwrap_or_default(), 16)?)
}

/// A `memset` that gcc finds in a loop may be written out with words at odd addresses, so `patterns` can turn that off.
fn gcc(source: &Path, patterns: bool) -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    let tool = |name: &str| {
        let mut command = Command::new(format!("m68k-linux-gnu-{name}"));
        command.current_dir(folder.path());
        command
    };
    let flags = [
        "-m68000",
        "-O2",
        // Without these two it puts words at odd addresses, which only a 68020 takes.
        "-fno-store-merging",
        "-mstrict-align",
        "-ffunction-sections",
        "-fno-asynchronous-unwind-tables",
        "-fno-tree-loop-distribute-patterns",
    ];
    output(tool("gcc").args(flags).args(["-c", "-o", "main.o"]).arg(checkout("tests/benchmarks/common/st-main.c")))?;
    output(
        tool("gcc")
            .args(&flags[..flags.len() - usize::from(patterns)])
            .args(["-nostdlib", "-static", "-Wl,-N,--gc-sections,--build-id=none", "-o", "elf", "main.o"])
            .arg(format!("-Wl,-Ttext-segment=0,--section-start=.init={ST_ORIGIN:#x}"))
            .arg(source)
            .arg("-lgcc"),
    )?;
    output(tool("objcopy").args(["-O", "binary", "elf", "image"]))?;
    let (symbols, mut bytes) = (output(tool("nm").arg("elf"))?, fs::read(folder.path().join("image"))?);
    // Debian's libgcc calls with the 68020's `bsr.l`. A `jsr` is as long.
    for line in output(tool("objdump").args(["-d", "--architecture=m68k:68020", "elf"]))?
        .lines()
        .filter(|line| line.contains("\tbsrl "))
    {
        let field = |text: Option<&str>| u32::from_str_radix(text.unwrap_or_default().trim(), 16);
        let (at, target) = (field(line.split(':').next())?, field(line.split_whitespace().rev().nth(1))?);
        bytes[(at - ST_ORIGIN) as usize..][..6]
            .copy_from_slice(&[[0x4e, 0xb9].as_slice(), &target.to_be_bytes()].concat());
    }
    let sections = output(tool("size").args(["-A", "elf"]))?;
    let counted =
        sections.lines().filter(|line| [".text", ".rodata", ".data"].iter().any(|name| line.starts_with(name)));
    let size = counted.filter_map(|line| line.split_whitespace().nth(1)?.parse::<u64>().ok()).sum();
    let program =
        Executable { entry: ST_ORIGIN, segments: vec![Segment { address: ST_ORIGIN, bytes, zeroed: 0x8000 }] };
    let mut machine = petri_st::St::with_executable(&program, &petri_st::Options::default())?;
    kernels::run(&mut machine, Target::St, address(&symbols, 0, "kernel")?, size)
}

/// The size is what the kernel adds to a program with an empty one.
fn oscar64(compiler: &Path, source: &Path, level: &str) -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    let build = |kernel: &Path| {
        let main = checkout("tests/benchmarks/common/c64-main.c");
        output(Command::new(compiler).current_dir(&folder).args([level, "-o=out.prg"]).args([&main, kernel]))?;
        anyhow::Ok(fs::read(folder.path().join("out.prg"))?)
    };
    let empty = folder.path().join("empty.c");
    fs::write(&empty, "__noinline unsigned short kernel(unsigned short seed) { return seed; }")?;
    let (empty, program) = (build(&empty)?, build(source)?);
    let labels = fs::read_to_string(folder.path().join("out.lbl"))?;
    let (mut machine, bytes) = (boot(Target::C64, &program)?, program.len().saturating_sub(empty.len()) as u64);
    let measured = kernels::run(&mut *machine, Target::C64, address(&labels, 1, ".kernel")?, bytes)?;
    // Its results travel in the zero page, at places of its choice, and `main` stores them at once.
    for _ in 0..8 {
        machine.step().map_err(|stop| anyhow::anyhow!("the program stopped: {stop:?}"))?;
    }
    let result = address(&labels, 1, ".result")?;
    Ok(Measurement {
        result: u16::from_le_bytes([result, result + 1].map(|at| machine.peek(at).unwrap_or(0))),
        ..measured
    })
}

/// Ours, ours after training, and the peer's. Of Oscar64's builds, the quickest with the right result counts, with its own size.
fn compare(source: &Path, oscar: Option<&Path>) -> Result<[Measurement; 3]> {
    let (machine, twin) = (oscar.map_or(Target::St, |_| Target::C64), source.with_extension("c"));
    let [ours, trained] = measure_with_training(source, machine)?;
    ensure!(trained.result == ours.result, "training changes the result: {ours:?}, {trained:?}");
    let peers = match oscar {
        None => vec![gcc(&twin, true).or_else(|_| gcc(&twin, false))],
        Some(compiler) => ["-O2", "-O3"].map(|level| oscar64(compiler, &twin, level)).into(),
    };
    let right = peers.iter().flatten().filter(|peer| peer.result == ours.result);
    let best = right.min_by_key(|peer| (peer.cycles, peer.bytes));
    Ok([ours, trained, *best.with_context(|| format!("the results differ: {ours:?}, {peers:?}"))?])
}

fn table(title: &str, sources: &[PathBuf], oscar: Option<&Path>) {
    let peer = oscar.map_or("gcc", |_| "Oscar64");
    println!("| {title} | cycles | {peer} | ratio | trained | bytes | {peer} | ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let rows: Vec<_> = sources.par_iter().map(|source| compare(source, oscar)).collect();
    let mut ratios = Vec::new();
    for (source, row) in sources.iter().zip(rows) {
        let name = source.file_stem().unwrap_or_default().display();
        match row {
            Ok([ours, trained, theirs]) => {
                let [time, trained] = [ours, trained].map(|it| it.cycles as f64 / theirs.cycles as f64);
                let (Measurement { cycles, bytes, .. }, size) = (ours, ours.bytes as f64 / theirs.bytes as f64);
                println!(
                    "| {name} | {cycles} | {} | {time:.2} | {trained:.2} | {bytes} | {} | {size:.2} |",
                    theirs.cycles, theirs.bytes
                );
                ratios.push([time, trained, size]);
            }
            Err(error) => println!("| {name} | not compared: {} |", format!("{error:#}").replace('\n', " ")),
        }
    }
    let [time, trained, size] =
        [0, 1, 2].map(|which| (ratios.iter().map(|row| row[which].ln()).sum::<f64>() / ratios.len() as f64).exp());
    println!("| **geometric mean of {}** | | | **{time:.2}** | **{trained:.2}** | | | **{size:.2}** |\n", ratios.len());
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if arguments.kernels.is_empty() {
        arguments.kernels = kernels::TUNED.into_iter().chain(kernels::HELD_OUT).map(String::from).collect();
    }
    let (files, folders): (Vec<_>, Vec<_>) = arguments.kernels.iter().partition(|name| name.ends_with(".rs"));
    let mut sets = folders.into_iter().map(|name| Ok((&**name, kernels::of_set(name)?))).collect::<Result<Vec<_>>>()?;
    if !files.is_empty() {
        sets.push(("kernel", files.into_iter().map(std::path::absolute).collect::<Result<_, _>>()?));
    }
    let oscar = arguments.oscar64.map(std::path::absolute).transpose()?;
    for (title, sources) in &sets {
        if !arguments.only_6502 {
            table(title, sources, None);
        }
        if oscar.is_some() {
            table(title, sources, oscar.as_deref());
        }
    }
    if oscar.is_none() {
        println!("The 6502's code was not measured. For that, run `make bench OSCAR64=path/to/oscar64`.");
    }
    Ok(())
}
