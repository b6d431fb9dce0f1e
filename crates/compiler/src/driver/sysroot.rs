//! `core`, `alloc` and our own guest libraries, built once for each toolchain and machine in the user's cache.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::embedded::{self, Files};
use super::process::{output, run, tool};
use crate::error::At;
use crate::{Error, Target};

/// Where a toolchain or conda-forge's package keeps the standard library's source.
const LIBRARY: &str = "lib/rustlib/src/rust/library";
/// The runtime does this crate's work, but rustc insists on one.
const COMPILER_BUILTINS: &str = "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n";
/// Windows has no `true`.
const NO_LINKER: (&str, &[u8]) = ("no-linker.bat", b"@exit /b 0\r\n");

/// LLVM's defaults suit CPUs with caches and wide registers. Here, unrolling gains little for its size, a counter is
/// best left narrow, and a kilobyte for a CRC table is the programmer's to spend.
const TUNING: &[&str] = &[
    "-unroll-threshold-aggressive=24",
    "-unroll-threshold-default=24",
    "-unroll-max-percent-threshold-boost=150",
    "-unroll-peel-max-count=0",
    "-indvars-widen-indvars=false",
    "-disable-loop-idiom-hashrecognize",
];

pub struct Sysroot {
    /// The part of [`TUNING`] that this toolchain's LLVM knows, as rustc's flags.
    tuning: Vec<String>,
    pub target: Target,
    folder: PathBuf,
}

fn cache() -> PathBuf {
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

/// The host's place for cached builds, with the toolchain's description.
pub fn toolchain() -> Result<(PathBuf, String), Error> {
    Ok((cache(), output(tool("rustc").arg("-vV"), "rustc", Path::new("rustc -vV"))?))
}

fn library_source(description: &str) -> Result<PathBuf, Error> {
    let version = description.split_whitespace().nth(1).unwrap_or_default().to_string();
    let folder = cache().join(format!("rust-src-{version}"));
    let toolchain = output(tool("rustc").args(["--print", "sysroot"]), "rustc", Path::new("rustc --print sysroot"))?;
    let places = match std::env::var_os("PETRI_RUST_SRC").map(PathBuf::from) {
        Some(given) => vec![given.join("library"), given.join(LIBRARY), given],
        None => vec![Path::new(toolchain.trim()).join(LIBRARY), folder.join(LIBRARY)],
    };
    places
        .into_iter()
        .find(|place| place.join("core/src/lib.rs").exists())
        .ok_or(Error::RustSrcMissing { version, folder })
}

/// Keeps a folder of this computer out of panic messages.
pub fn remap(from: &Path, to: &str) -> String {
    format!("--remap-path-prefix={}={to}", from.display())
}

impl Sysroot {
    pub fn provide(target: Target) -> Result<Self, Error> {
        let (cache, description) = toolchain()?;
        // The C64 has no room for `core`'s tables and unrolled sorts.
        let features: &[&str] = if target == Target::C64 { &["--cfg", "feature=\"optimize_for_size\""] } else { &[] };
        let flags = ["-Copt-level=s", "-Zforce-unstable-if-unmarked", "--cap-lints=allow", "-Cpanic=abort"];
        let folder = cached(&cache, &format!("sysroot-{target}"), (&description, features, flags), |folder| {
            let library = library_source(&description)?;
            eprintln!("Building `core` for the {target}. This is done once for each toolchain.");
            embedded::unpack(&[("builtins.rs", COMPILER_BUILTINS.as_bytes()), NO_LINKER], folder)?;
            let sysroot = Self { target, folder: folder.into(), tuning: Vec::new() };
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
                run(rustc.arg(&root), "rustc", &root)?;
            }
            Ok(())
        })?;
        let mut sysroot = Self { target, folder, tuning: Vec::new() };
        sysroot.tuning = sysroot.known_tuning()?;
        Ok(sysroot)
    }

    fn known_tuning(&self) -> Result<Vec<String>, Error> {
        let flags: Vec<String> = TUNING.iter().map(|flag| format!("-Cllvm-args={flag}")).collect();
        let folder = cached(&self.folder, "tuning", &flags, |folder| {
            embedded::unpack(&[("empty.rs", b"#![no_std]")], folder)?;
            let is_known = |flag: &&String| {
                let mut rustc = self.rustc();
                rustc.current_dir(folder).args(["--crate-type=rlib", flag, "empty.rs"]);
                rustc.output().is_ok_and(|output| output.status.success())
            };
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
        flags.extend((self.target == Target::C64).then(|| "-Ctarget-cpu=atmega328p".into()));
        flags
    }

    /// What makes rustc write the whole program's IR to a file, and link nothing.
    pub fn emit_flags(&self, to: &Path) -> [String; 2] {
        let linker = if cfg!(windows) { self.folder.join(NO_LINKER.0) } else { "true".into() };
        [format!("--emit=llvm-ir={}", to.display()), format!("-Clinker={}", linker.display())]
    }

    pub fn rustc(&self) -> Command {
        let mut rustc = tool("rustc");
        rustc.args(["--edition=2024", "--target", self.target.triple()]).args(self.flags());
        rustc
    }

    /// Builds one of our own crates. Returns the folder that rustc wrote to.
    pub fn library(&self, name: &str, files: Files, flags: &[&str]) -> Result<PathBuf, Error> {
        cached(&self.folder, name, (files, flags, self.flags()), |folder| {
            compile_library(self.rustc().args(["-Cpanic=abort", "-Ccodegen-units=1"]).args(flags), name, files, folder)
        })
    }

    /// The runtime as LLVM's text.
    pub fn runtime(&self) -> Result<String, Error> {
        let path = self.library("runtime", embedded::RUNTIME, &["-Copt-level=2", "--emit=llvm-ir"])?.join("runtime.ll");
        fs::read_to_string(&path).at(&path)
    }
}

pub fn compile_library(rustc: &mut Command, name: &str, files: Files, folder: &Path) -> Result<(), Error> {
    embedded::unpack(files, folder)?;
    let root = folder.join("src/lib.rs");
    rustc.args([
        "--crate-type=rlib",
        "--cap-lints=allow",
        "--crate-name",
        &name.replace('-', "_"),
        &remap(folder, name),
    ]);
    run(rustc.arg("--out-dir").arg(folder).arg(&root), "rustc", &root)
}
