//! A guest that is a single `.rs` file. It needs no Cargo, and can use petri-guest with its allocator.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::embedded::GUEST;
use super::process::{colour, run, tool};
use super::sysroot::{Sysroot, cached, compile_library, toolchain};
use crate::error::At;
use crate::{Error, Options};

const ALLOCATOR: &str = "--cfg=feature=\"alloc\"";

pub fn compile(source: &Path, sysroot: &Sysroot, options: &Options) -> Result<String, Error> {
    let has_own_allocator = String::from_utf8_lossy(&fs::read(source).at(source)?).contains("#[global_allocator]");
    let guest = sysroot.library(
        "petri-guest",
        GUEST,
        if has_own_allocator { &["-Copt-level=s"] } else { &["-Copt-level=s", ALLOCATOR] },
    )?;
    let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
    let ir = scratch.path().join("program.ll");
    let mut rustc = sysroot.rustc();
    rustc.args(["-Clto=fat", "-Cpanic=abort", "-Ccodegen-units=1", "--emit=link"]).args(sysroot.emit_flags(&ir));
    finish(rustc.arg("--out-dir").arg(scratch.path()), source, &guest, options)?;
    fs::read_to_string(&ir).at(&ir)
}

/// Builds the same file for the host, where it is its own reference.
pub fn native(source: &Path, executable: &Path, options: &Options) -> Result<(), Error> {
    let (cache, description) = toolchain()?;
    let rustc = || {
        let mut rustc = tool("rustc");
        rustc.arg("--edition=2024");
        rustc
    };
    let guest = cached(&cache, "petri-guest-host", (description, GUEST), |folder| {
        compile_library(&mut rustc(), "petri-guest", GUEST, folder)
    })?;
    finish(rustc().arg("-o").arg(executable), source, &guest, options)
}

fn finish(rustc: &mut Command, source: &Path, guest: &Path, options: &Options) -> Result<(), Error> {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let name: String =
        stem.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '_' }).collect();
    rustc.args([
        "--crate-name",
        if ["core", "alloc", "std", "petri_guest"].contains(&&*name) { "guest" } else { &name },
        colour(),
    ]);
    rustc.arg(format!("-Copt-level={}", options.opt_level.as_deref().unwrap_or("3")));
    rustc
        .arg(format!("-Coverflow-checks={}", options.overflow_checks.unwrap_or(false)))
        .arg("-Cdebug-assertions=false");
    rustc.arg(format!("--extern=petri_guest={}", guest.join("libpetri_guest.rlib").display()));
    run(rustc.arg("--").arg(source), "rustc", source)
}
