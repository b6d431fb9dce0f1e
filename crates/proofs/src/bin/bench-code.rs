//! Prints how the compiler's code compares with gcc's and cc65's, for the kernels that are given or else for all.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use petri_compiler::Target;
use petri_machine::{Executable, Segment};
use petri_proofs::kernels::{self, Measurement, measure_rust};
use petri_proofs::{boot, checkout};
use rayon::prelude::*;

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

fn gcc(source: &Path) -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    let tool = |name: &str| {
        let mut command = Command::new(format!("m68k-linux-gnu-{name}"));
        command.current_dir(folder.path());
        command
    };
    let flags = [
        "-m68000",
        "-O2",
        "-ffunction-sections",
        "-fno-asynchronous-unwind-tables",
        "-fno-tree-loop-distribute-patterns",
    ];
    output(tool("gcc").args(flags).args(["-c", "-o", "main.o"]).arg(checkout("tests/benchmarks/common/st-main.c")))?;
    output(
        tool("gcc")
            .args(&flags[..4])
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
    let machine = petri_st::St::with_executable(&program, &petri_st::Options::default())?;
    kernels::run(Box::new(machine), Target::St, address(&symbols, 0, "kernel")?, size)
}

/// The size is what the kernel adds to a program with an empty one.
fn cc65(source: &Path, flags: &[&str]) -> Result<Measurement> {
    let folder = tempfile::tempdir()?;
    fs::copy(checkout("tests/benchmarks/common/c64-main.c"), folder.path().join("main.c"))?;
    let build = |kernel: &str| {
        fs::write(folder.path().join("kernel.c"), kernel)?;
        let mut cl65 = Command::new("cl65");
        cl65.current_dir(folder.path()).args(["-t", "c64", "-Ln", "labels", "-o", "prg"]).args(flags);
        output(
            cl65.arg("-I")
                .arg(checkout("tests/benchmarks"))
                .arg("-I")
                .arg(checkout("tests/benchmarks/common"))
                .args(["main.c", "kernel.c"]),
        )?;
        anyhow::Ok(fs::read(folder.path().join("prg"))?)
    };
    let (empty, program) =
        (build("unsigned short kernel(unsigned short seed) { return seed; }")?, build(&fs::read_to_string(source)?)?);
    let kernel = address(&fs::read_to_string(folder.path().join("labels"))?, 1, "._kernel")?;
    kernels::run(boot(Target::C64, &program)?, Target::C64, kernel, (program.len() - empty.len()) as u64)
}

fn compare(source: &Path, machine: Target) -> Result<[Measurement; 2]> {
    let (ours, twin) = (measure_rust(source, machine)?, source.with_extension("c"));
    let peers = match machine {
        Target::St => vec![gcc(&twin)?],
        Target::C64 => vec![cc65(&twin, &["-Oirs"])?, cc65(&twin, &["-Oirs", "-Cl"])?],
    };
    ensure!(peers.iter().all(|peer| peer.result == ours.result), "the results differ: {ours:?}, {peers:?}");
    let least = |measure: fn(&Measurement) -> u64| peers.iter().map(measure).min().unwrap_or(0);
    Ok([ours, Measurement { cycles: least(|peer| peer.cycles), bytes: least(|peer| peer.bytes), ..ours }])
}

fn main() -> Result<()> {
    let given = std::env::args_os().skip(1).map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    let sources = if given.is_empty() { kernels::all()? } else { given };
    for (machine, peer) in [(Target::St, "gcc"), (Target::C64, "cc65")] {
        let rows = sources
            .par_iter()
            .map(|source| compare(source, machine).with_context(|| source.display().to_string()))
            .collect::<Result<Vec<_>>>()?;
        println!("| kernel | cycles | {peer} | ratio | bytes | {peer} | ratio |\n|---|--:|--:|--:|--:|--:|--:|");
        let ratios = |[ours, theirs]: &[Measurement; 2]| {
            [ours.cycles as f64 / theirs.cycles as f64, ours.bytes as f64 / theirs.bytes as f64]
        };
        for (source, row @ [ours, theirs]) in sources.iter().zip(&rows) {
            let (name, [time, size]) = (source.file_stem().unwrap_or_default().display(), ratios(row));
            println!(
                "| {name} | {} | {} | {time:.2} | {} | {} | {size:.2} |",
                ours.cycles, theirs.cycles, ours.bytes, theirs.bytes
            );
        }
        let [time, size] =
            [0, 1].map(|which| (rows.iter().map(|row| ratios(row)[which].ln()).sum::<f64>() / rows.len() as f64).exp());
        println!("| **geometric mean** | | | **{time:.2}** | | | **{size:.2}** |\n");
    }
    Ok(())
}
