//! Compiles one module of a suite, less whatever does not compile for the machine.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use petri_compiler::Target;
use petri_compiler::stages::Bare;
use serde_json::Value;

use super::rewrite::File;

/// Errors come in waves, from names to types to constants, and removing one item can break its users.
const MAX_ROUNDS: usize = 30;
/// Errors that no rewriting of ours causes: something is missing, or a pattern of `std`'s is.
const HOPELESS: [&str; 7] = ["E0405", "E0412", "E0425", "E0432", "E0433", "E0599", "E0531"];

/// The guest's `main`. The driver defines `petri_run` for each batch, and sets the test's number in the program's file.
const MAIN: &str = "
petri_guest::entry!(petri_test_main);
#[unsafe(no_mangle)] static mut PETRI_TEST: [u8; 1] = [255];
unsafe extern \"C\" { safe fn petri_run(test: u8); }
fn petri_test_main() { petri_run(unsafe { (&raw const PETRI_TEST).read_volatile() }[0]) }
";

pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() { found.extend(files(&path)?) } else { found.push(path) }
    }
    Ok(found)
}

pub struct Builder {
    pub bare: Bare,
    pub machine: Target,
    facade: tempfile::TempDir,
}

impl Builder {
    pub fn new(machine: Target) -> Result<Self> {
        let (bare, facade) = (Bare::new(machine)?, tempfile::tempdir()?);
        for (name, source) in [("facade", include_str!("facade.rs")), ("sorting", include_str!("sorting.rs"))] {
            let (file, mut rustc) = (facade.path().join(name).with_extension("rs"), bare.rustc()?);
            fs::write(&file, source)?;
            rustc.args(["--crate-type=rlib", "--cap-lints=allow", "--extern=facade", "-L"]).arg(facade.path());
            ensure!(
                rustc.arg("--out-dir").arg(facade.path()).arg(file).status()?.success(),
                "{name}.rs does not compile"
            );
        }
        Ok(Self { bare, machine, facade })
    }

    /// The IR of a suite with one of its modules. `None` if nothing of it compiles.
    pub fn module(&self, name: &str, suite: &Path, module: &str) -> Result<Option<String>> {
        let (scratch, mut sources) = (tempfile::tempdir()?, BTreeMap::new());
        let is_needed = |name: &Path| {
            name == "lib.rs" || name.with_extension("").starts_with(module) || name.starts_with("testing")
        };
        for path in files(suite)? {
            let name = path.strip_prefix(suite)?.to_owned();
            if is_needed(&name) && name.extension().is_some_and(|extension| extension == "rs") {
                fs::create_dir_all(scratch.path().join(&name).with_file_name(""))?;
                sources.insert(name, File::new(fs::read_to_string(&path)?));
            }
        }
        let root = sources.get_mut(Path::new("lib.rs")).context("the suite has no lib.rs")?;
        let others: Vec<usize> =
            root.modules().filter(|(_, name)| ![module, "testing"].contains(name)).map(|(item, _)| item).collect();
        others.into_iter().for_each(|item| root.give_up(item, true));
        for _ in 0..MAX_ROUNDS {
            for (name, file) in &sources {
                let (before, after) = if name == "lib.rs" { ("#![no_main] ", MAIN) } else { ("", "") };
                fs::write(scratch.path().join(name), [before, &file.render(), after].concat())?;
            }
            let mut rustc = self.bare.rustc()?;
            rustc.env("RUSTC_BOOTSTRAP", "1").current_dir(scratch.path()).arg("lib.rs");
            rustc.args([
                &format!("--crate-name={name}"),
                "--cap-lints=allow",
                "--error-format=json",
                "--emit=link,llvm-ir",
                "-Clinker=true",
            ]);
            rustc.args(["-Clto=fat", "-Ccodegen-units=1", "-Coverflow-checks", "-Zexport-executable-symbols"]);
            rustc.arg(if self.machine == Target::St { "-Copt-level=2" } else { "-Copt-level=s" });
            // What the sorting suite leaves for Miri is as much as these machines have room for.
            let (library, names): (_, &[&str]) = match module {
                "sort" => ("libsorting.rlib", &["std", "rand", "rand_xorshift"]),
                _ => ("libfacade.rlib", &["std"]),
            };
            rustc.args(
                names.iter().map(|name| format!("--extern={name}={}", self.facade.path().join(library).display())),
            );
            let output =
                rustc.args((module == "sort").then_some("--cfg=miri")).arg("-L").arg(self.facade.path()).output()?;
            if output.status.success() {
                return Ok(Some(fs::read_to_string(scratch.path().join(name).with_extension("ll"))?));
            }
            let errors = String::from_utf8_lossy(&output.stderr);
            let errors = errors.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let culprits: BTreeSet<_> = errors
                .filter(|error| error["level"] == "error")
                .filter_map(|error| culprit(&error, &sources))
                .collect();
            if culprits.is_empty() {
                break;
            }
            for (name, item, is_hopeless) in culprits {
                sources.get_mut(&name).into_iter().for_each(|file| file.give_up(item, is_hopeless));
            }
        }
        Ok(None)
    }
}

/// The item to blame: a test that the error or a macro's use lies in, or else the outermost use.
fn culprit(error: &Value, sources: &BTreeMap<PathBuf, File>) -> Option<(PathBuf, usize, bool)> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut spans = list(&error["spans"]);
    spans.sort_by_key(|span| span["is_primary"] != true);
    spans.extend(list(&error["children"]).iter().flat_map(|note| list(&note["spans"])));
    let item = |span: &Value| {
        let name = PathBuf::from(span["file_name"].as_str()?);
        let (item, is_test) = sources.get(&name)?.item_at(span["line_start"].as_u64()? as usize)?;
        Some((name, item, is_test))
    };
    let (name, item, _) = spans.iter().find_map(|span| {
        let uses: Vec<_> =
            std::iter::successors(Some(span), |span| span["expansion"].get("span")).filter_map(item).collect();
        uses.iter().find(|(.., is_test)| *is_test).or(uses.last()).cloned()
    })?;
    Some((name, item, error["code"]["code"].as_str().is_none_or(|code| HOPELESS.contains(&code))))
}
