//! `core`, `alloc` and our own guest libraries, built once for each toolchain and machine in the user's cache.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::embedded::{self, Files};
use super::toolchain::{Toolchain, attempt, output};
use crate::error::At;
use crate::source::Root;
use crate::{Error, Target};

/// Where a toolchain or conda-forge's package keeps the standard library's source.
const LIBRARY: &str = "lib/rustlib/src/rust/library";
/// The file in a sysroot that says which source it was built from.
const ORIGIN: &str = "library.txt";
/// The runtime does this crate's work, but rustc insists on one.
const COMPILER_BUILTINS: &str = "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n";
/// Stands in for the linker, and makes the IR that [`IR_VARIABLE`] names its output. So Cargo keeps the IR of each build,
/// and knows when it is fresh.
const LINKER: (&str, &[u8]) = match cfg!(windows) {
    true => (
        "keep-ir.bat",
        b"@if not defined PETRI_IR exit /b 0\r\n:next\r\n@if \"%~1\"==\"\" exit /b 1\r\n\
          @if not \"%~1\"==\"-o\" shift & goto next\r\n@move /y \"%PETRI_IR%\" \"%~2\" >nul\r\n",
    ),
    false => (
        "keep-ir",
        b"#!/bin/sh\n[ -n \"$PETRI_IR\" ] || exit 0\nwhile [ \"$1\" != -o ]; do shift || exit 1; done\n\
          mv \"$PETRI_IR\" \"$2\"\n",
    ),
};
pub const IR_VARIABLE: &str = "PETRI_IR";
/// The libraries' own code needs only lines. What is generic or inlined gets the program's full information.
const LINES_ONLY: &str = "-Cdebuginfo=line-tables-only";

/// LLVM's defaults suit CPUs with caches and wide registers. Here, unrolling gains little for its size, a counter is
/// best left narrow and to count for itself, and a kilobyte for a CRC table is the programmer's to spend.
const TUNING: &[&str] = &[
    "-unroll-threshold-aggressive=24",
    "-unroll-threshold-default=24",
    "-unroll-max-percent-threshold-boost=150",
    "-unroll-peel-max-count=0",
    "-replexitval=never",
    "-indvars-widen-indvars=false",
    "-disable-loop-idiom-hashrecognize",
];
/// A copy of a loop for each way through it pays on the ST, but the C64 is short of room.
const C64_TUNING: &str = "-unswitch-threshold=0";

pub struct Sysroot {
    /// The part of [`TUNING`] that this toolchain's LLVM knows, as rustc's flags.
    tuning: Vec<String>,
    pub target: Target,
    pub toolchain: Toolchain,
    folder: PathBuf,
}

/// The host's place for cached builds.
pub fn cache() -> PathBuf {
    let default = || {
        directories::BaseDirs::new().map_or_else(std::env::temp_dir, |folders| folders.cache_dir().into()).join("petri")
    };
    std::env::var_os("PETRI_CACHE").map_or_else(default, PathBuf::from)
}

/// The folder in `parent` for whatever `key` describes. If it is new, `fill` makes its contents. It appears whole or
/// not at all, and other processes wait for it.
pub fn cached(
    parent: &Path,
    name: &str,
    key: impl Hash,
    fill: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let folder = std::path::absolute(parent).at(parent)?.join(format!("{name}-{:016x}", hasher.finish()));
    if folder.exists() {
        return Ok(folder);
    }
    let (lock, unfinished) = (folder.with_extension("lock"), folder.with_extension("unfinished"));
    let _held = fs::create_dir_all(parent).and_then(|()| locked(&lock)).at(parent)?;
    if !folder.exists() {
        fs::create_dir_all(&unfinished).at(&unfinished)?;
        fill(&unfinished)?;
        fs::rename(&unfinished, &folder).at(&folder)?;
    }
    Ok(folder)
}

/// A file that no other process holds until this one drops it.
pub fn locked(path: &Path) -> std::io::Result<File> {
    let file = File::create(path)?;
    file.lock().map(|()| file)
}

fn library_source(toolchain: &Toolchain) -> Result<PathBuf, Error> {
    let version = toolchain.description.split_whitespace().nth(1).unwrap_or_default().to_string();
    let folder = cache().join(format!("rust-src-{version}"));
    let toolchain =
        output(toolchain.tool("rustc").args(["--print", "sysroot"]), "rustc", Path::new("rustc --print sysroot"))?;
    let places = match std::env::var_os("PETRI_RUST_SRC").map(PathBuf::from) {
        Some(given) => vec![given.join("library"), given.join(LIBRARY), given],
        None => vec![Path::new(toolchain.trim()).join(LIBRARY), folder.join(LIBRARY)],
    };
    places
        .into_iter()
        .find(|place| place.join("core/src/lib.rs").exists())
        .and_then(|place| std::path::absolute(place).ok())
        .ok_or(Error::RustSrcMissing { version, folder })
}

/// Keeps a folder of this computer out of panic messages.
pub fn remap(from: &Path, to: &str) -> String {
    format!("--remap-path-prefix={}={to}", from.display())
}

impl Sysroot {
    pub fn provide(toolchain: &Toolchain, target: Target) -> Result<Self, Error> {
        // The C64 has no room for `core`'s tables and unrolled sorts.
        let features: &[&str] = if target == Target::C64 { &["--cfg", "feature=\"optimize_for_size\""] } else { &[] };
        let flags = ["-Copt-level=s", "-Zforce-unstable-if-unmarked", "--cap-lints=allow", "-Cpanic=abort", LINES_ONLY];
        let folder =
            cached(&cache(), &format!("sysroot-{target}"), (&toolchain.description, features, flags), |folder| {
                let library = library_source(toolchain)?;
                eprintln!("Building `core` for the {target}. This is done once for each toolchain.");
                let origin = (ORIGIN, library.as_os_str().as_encoded_bytes());
                embedded::unpack(&[("builtins.rs", COMPILER_BUILTINS.as_bytes()), origin], folder)?;
                let sysroot = Self { target, toolchain: toolchain.clone(), folder: folder.into(), tuning: Vec::new() };
                let standard = |name| library.join(name).join("src/lib.rs");
                for (name, root) in [
                    ("core", standard("core")),
                    ("compiler_builtins", folder.join("builtins.rs")),
                    ("alloc", standard("alloc")),
                ] {
                    let mut rustc = sysroot.rustc();
                    rustc
                        .env("RUSTC_BOOTSTRAP", "1")
                        .args(["--crate-type=rlib", "--crate-name", name])
                        .args(flags)
                        .args(features);
                    rustc
                        .args([remap(&library, ""), remap(folder, "")])
                        .arg("--out-dir")
                        .arg(folder.join("lib/rustlib").join(target.triple()).join("lib"));
                    attempt(rustc.arg(&root), "rustc", &root)?.report()?;
                }
                Ok(())
            })?;
        let mut sysroot = Self { target, toolchain: toolchain.clone(), folder, tuning: Vec::new() };
        sysroot.tuning = sysroot.known_tuning()?;
        Ok(sysroot)
    }

    fn known_tuning(&self) -> Result<Vec<String>, Error> {
        let wanted = TUNING.iter().chain((self.target == Target::C64).then_some(&C64_TUNING));
        let flags: Vec<String> = wanted.map(|flag| format!("-Cllvm-args={flag}")).collect();
        let folder = cached(&self.folder, "tuning", &flags, |folder| {
            embedded::unpack(&[("empty.rs", b"#![no_std]")], folder)?;
            let probe = |flag: Option<&String>| {
                let (mut rustc, empty) = (self.rustc(), folder.join("empty.rs"));
                attempt(
                    rustc.arg("--crate-type=rlib").args(flag).arg("--out-dir").arg(folder).arg(&empty),
                    "rustc",
                    &empty,
                )
            };
            // A failure that is not a flag's must not be remembered as one.
            probe(None)?.report()?;
            let is_known = |flag: &&String| probe(Some(flag)).is_ok_and(|probe| probe.succeeded);
            fs::write(folder.join("flags"), flags.iter().filter(is_known).cloned().collect::<Vec<_>>().join("\n"))
                .at(folder)
        })?;
        Ok(fs::read_to_string(folder.join("flags")).at(&folder)?.lines().map(String::from).collect())
    }

    /// What every crate of a guest is compiled with. `linker-plugin-lto` keeps LLVM's own back end from running.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--sysroot={}", self.folder.display()), "-Clinker-plugin-lto".into()];
        flags.extend(["-Cno-vectorize-loops", "-Cno-vectorize-slp"].map(String::from));
        flags.extend(self.tuning.iter().cloned());
        // After the user's flags, which may name the host's.
        flags.push(format!("-Ctarget-cpu={}", if self.target == Target::C64 { "atmega328p" } else { "M68000" }));
        flags
    }

    pub fn rustc(&self) -> Command {
        self.driver("rustc", &[])
    }

    /// rustc, or a program that takes its arguments.
    pub fn driver(&self, name: &str, user_flags: &[String]) -> Command {
        let mut rustc = self.toolchain.tool(name);
        rustc.args(["--edition=2024", "--target", self.target.triple()]).args(user_flags).args(self.flags());
        rustc
    }

    /// Builds one of our own crates. Returns the folder that rustc wrote to.
    pub fn library(&self, name: &str, files: Files, flags: &[&str]) -> Result<Root, Error> {
        let flags = [flags, &["-Cpanic=abort", "-Ccodegen-units=1", LINES_ONLY]].concat();
        let build = |folder: &Path| compile_library(self.rustc().args(&flags), name, files, folder);
        Ok(Root {
            folder: cached(&self.folder, name, (files, &flags, self.flags()), build)?,
            name: name.into(),
            is_library: true,
        })
    }

    /// The runtime as LLVM's text, and where its source and the standard library's are.
    pub fn runtime(&self) -> Result<(String, [Root; 2]), Error> {
        let runtime = self.library("runtime", embedded::RUNTIME, &["-Copt-level=2", "--emit=llvm-ir"])?;
        let read = |path: PathBuf| fs::read_to_string(&path).at(&path);
        let library = Root { folder: read(self.folder.join(ORIGIN))?.into(), name: String::new(), is_library: true };
        Ok((read(runtime.folder.join("runtime.ll"))?, [runtime, library]))
    }
}

/// What makes rustc write the whole program's IR to a file, and link nothing. rustc cuts the name at a comma.
pub fn emit_flags(to: &Path) -> Result<[String; 2], Error> {
    let folder = cached(&cache(), "linker", LINKER, |folder| {
        embedded::unpack(&[LINKER], folder)?;
        #[cfg(unix)]
        fs::set_permissions(folder.join(LINKER.0), std::os::unix::fs::PermissionsExt::from_mode(0o755)).at(folder)?;
        Ok(())
    })?;
    Ok([format!("--emit=llvm-ir={}", to.display()), format!("-Clinker={}", folder.join(LINKER.0).display())])
}

pub fn has_comma(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().contains(&b',')
}

pub fn compile_library(rustc: &mut Command, name: &str, files: Files, folder: &Path) -> Result<(), Error> {
    embedded::unpack(files, folder)?;
    let root = folder.join("src/lib.rs");
    rustc.args(["--crate-type=rlib", "--cap-lints=allow", "--cfg=petri_without_cargo", "--crate-name"]);
    rustc.args([name.replace('-', "_"), remap(folder, name)]);
    attempt(rustc.arg("--out-dir").arg(folder).arg(&root), "rustc", &root)?.report()
}
