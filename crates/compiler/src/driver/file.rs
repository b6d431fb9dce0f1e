//! A guest that is a single `.rs` file. It needs no Cargo, and can use petri-guest with its allocator.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::embedded::{GUEST, unpack};
use super::memo::{Inputs, remembered};
use super::sysroot::{Sysroot, cache, cached, compile_library, emit_flags, has_comma};
use super::toolchain::{Attempt, Toolchain, attempt, colour};
use super::{Compiled, Lint};
use crate::error::At;
use crate::source::Root;
use crate::{Error, Options};

pub const ALLOCATOR: &str = "--cfg=feature=\"alloc\"";

pub fn compile(source: &Path, sysroot: &Sysroot, options: &Options) -> Result<Compiled, Error> {
    let user_flags = sysroot.toolchain.user_flags(sysroot.target.triple())?;
    let key = (source, sysroot.flags(), user_flags, colour(), format!("{options:?}"));
    let (succeeded, messages, ir, folder, inputs) = remembered(key, || {
        let scratch = Scratch::new()?;
        let flags = ["-Clto=fat", "-Ccodegen-units=1", "-Cdebuginfo=2", "--emit=dep-info"].map(String::from);
        let (attempt, guest) =
            for_machine("rustc", &[&flags[..], &scratch.flags()?].concat(), source, sysroot, options)?;
        let list = scratch.0.path().join(crate_name(source)).with_extension("d");
        let (ir, inputs) = (scratch.read(&attempt)?, Inputs::of_rustc(&list, Path::new("")));
        let is_known = attempt.succeeded && !inputs.files.is_empty();
        let result = (attempt.succeeded, attempt.messages, ir, guest.folder, inputs.files.clone());
        Ok::<_, Error>((result, is_known.then_some(inputs)))
    })?;
    let roots = vec![Root { folder, name: "petri-guest".into(), is_library: true }];
    Ok(Compiled { attempt: Attempt::of_rustc(succeeded, messages, source), ir, roots, inputs })
}

pub fn lint(source: &Path, sysroot: &Sysroot, options: &Options, lint: &Lint) -> Result<Attempt, Error> {
    let scratch = Scratch::new()?;
    let mut flags = vec!["--emit=metadata".into(), format!("--out-dir={}", scratch.0.path().display())];
    flags.extend(lint.arguments.iter().cloned());
    Ok(for_machine(if lint.clippy { "clippy-driver" } else { "rustc" }, &flags, source, sysroot, options)?.0)
}

fn for_machine(
    driver: &str,
    flags: &[String],
    source: &Path,
    sysroot: &Sysroot,
    options: &Options,
) -> Result<(Attempt, Root), Error> {
    let user_flags = sysroot.toolchain.user_flags(sysroot.target.triple())?;
    let macros = macros(&sysroot.toolchain)?;
    let with = |guest_flags: &[&str]| {
        let guest_flags = [guest_flags, &[&macros[0]]].concat();
        let (guest, mut rustc) =
            (sysroot.library("petri-guest", GUEST, &guest_flags)?, sysroot.driver(driver, &user_flags));
        rustc.arg(&macros[1]);
        Ok::<_, Error>((
            finish(
                rustc.env("CARGO_MANIFEST_DIR", source.with_file_name("")).arg("-Cpanic=abort").args(flags),
                source,
                &guest.folder,
                options,
            )?,
            guest,
        ))
    };
    let with_ours: (Attempt, Root) = with(&["-Copt-level=s", ALLOCATOR])?;
    if with_ours.0.succeeded {
        return Ok(with_ours);
    }
    // It may have an allocator of its own. Of two failures, the longer also complains of a second one, or of none.
    let without = with(&["-Copt-level=s"])?;
    Ok(if without.0.succeeded || without.0.messages.len() < with_ours.0.messages.len() { without } else { with_ours })
}

/// The file's IR for the host.
pub fn compile_for_host(source: &Path, toolchain: &Toolchain, options: &Options) -> Result<Compiled, Error> {
    let scratch = Scratch::new()?;
    let mut flags = vec!["--cap-lints=allow".into()];
    flags.extend(scratch.flags()?);
    let attempt = for_host(&flags, source, toolchain, &Options { opt_level: Some("0".into()), ..options.clone() })?;
    Ok(Compiled { ir: scratch.read(&attempt)?, attempt, roots: Vec::new(), inputs: Vec::new() })
}

/// Builds the same file for the host, where it is its own reference.
pub fn native(source: &Path, executable: &Path, options: &Options) -> Result<(), Error> {
    let flags = ["-o".into(), executable.display().to_string()];
    for_host(&flags, source, &Toolchain::in_folder(Path::new("."))?, options)?.report()
}

fn for_host(flags: &[String], source: &Path, toolchain: &Toolchain, options: &Options) -> Result<Attempt, Error> {
    let [named, found] = macros(toolchain)?;
    let rustc = || {
        let mut rustc = toolchain.tool("rustc");
        rustc.args(["--edition=2024", &found]);
        rustc
    };
    let guest = cached(&cache(), "petri-guest-host", (&toolchain.description, GUEST), |folder| {
        compile_library(rustc().arg(named), "petri-guest", GUEST, folder)
    })?;
    finish(rustc().env("CARGO_MANIFEST_DIR", "").args(flags), source, &guest, options)
}

/// The flags by which petri-guest finds its procedural macros, and by which a program does.
pub fn macros(toolchain: &Toolchain) -> Result<[String; 2], Error> {
    let name = format!("{DLL_PREFIX}features{DLL_SUFFIX}");
    let files: Vec<_> = GUEST.iter().copied().filter(|(name, _)| name.starts_with("features/")).collect();
    let folder = cached(&cache(), "macros", (&toolchain.description, &files), |folder| {
        unpack(&files, folder)?;
        let (mut rustc, root) = (toolchain.tool("rustc"), folder.join("features/src/lib.rs"));
        rustc.args(["--edition=2024", "--crate-type=proc-macro", "--crate-name=features", "--extern=proc_macro", "-o"]);
        attempt(rustc.arg(folder.join(&name)).arg(&root), "rustc", &root)?.report()
    })?;
    Ok([format!("--extern=features={}", folder.join(name).display()), format!("-Ldependency={}", folder.display())])
}

fn crate_name(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    if ["core", "alloc", "std", "petri_guest"].contains(&&*name) { "guest".into() } else { name }
}

fn finish(rustc: &mut Command, source: &Path, guest: &Path, options: &Options) -> Result<Attempt, Error> {
    rustc.args(["--crate-name", &crate_name(source), colour()]);
    rustc.arg(format!("-Copt-level={}", options.opt_level.as_deref().unwrap_or("3")));
    rustc
        .arg(format!("-Coverflow-checks={}", options.overflow_checks.unwrap_or(false)))
        .arg("-Cdebug-assertions=false");
    rustc.args(options.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
    rustc.arg(format!("--extern=petri_guest={}", guest.join("libpetri_guest.rlib").display()));
    // clippy adds arguments of its own, so `--` cannot keep a name from being an option.
    let folder = if source.as_os_str().as_encoded_bytes().starts_with(b"-") { "." } else { "" };
    attempt(rustc.arg(Path::new(folder).join(source)), "rustc", source)
}

/// A folder for rustc's output.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Result<Self, Error> {
        let parent = [std::env::temp_dir(), cache()].into_iter().find(|it| !has_comma(it)).unwrap_or(".".into());
        fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent)).map(Self).at(&parent)
    }

    fn flags(&self) -> Result<Vec<String>, Error> {
        let here = std::env::current_dir().ok().filter(|_| has_comma(self.0.path()));
        let folder = here.and_then(|here| self.0.path().strip_prefix(here).ok()).unwrap_or(self.0.path());
        let mut flags = vec!["--emit=link".into(), format!("--out-dir={}", folder.display())];
        flags.extend(emit_flags(&folder.join("program.ll"))?);
        Ok(flags)
    }

    fn read(&self, attempt: &Attempt) -> Result<String, Error> {
        let path = self.0.path().join("program.ll");
        if attempt.succeeded { fs::read_to_string(&path).at(&path) } else { Ok(String::new()) }
    }
}
