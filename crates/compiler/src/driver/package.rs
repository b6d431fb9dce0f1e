//! A guest that is a Cargo package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::process::{colour, output, run, tool};
use super::sysroot::{Sysroot, locked, remap};
use crate::error::At;
use crate::{Error, Options, Target};

/// A Cargo command, such as `clippy`, set up for a machine.
pub fn cargo(subcommand: &str, target: Target) -> Result<Command, Error> {
    Ok(command(subcommand, &Sysroot::provide(target)?, Vec::new()))
}

fn command(subcommand: &str, sysroot: &Sysroot, more_flags: Vec<String>) -> Command {
    let mut cargo = tool("cargo");
    cargo.args([subcommand, "--release", "--target", sysroot.target.triple(), colour()]);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", [sysroot.flags(), more_flags].concat().join("\x1f"));
    for (setting, value) in
        [("LTO", "fat"), ("PANIC", "abort"), ("CODEGEN_UNITS", "1"), ("DEBUG", "false"), ("INCREMENTAL", "false")]
    {
        cargo.env(format!("CARGO_PROFILE_RELEASE_{setting}"), value);
    }
    cargo
}

pub fn compile(manifest: &Path, sysroot: &Sysroot, options: &Options) -> Result<String, Error> {
    let refuse = |cause: &str| Error::Source { path: manifest.into(), cause: cause.into() };
    let mut describe = tool("cargo");
    describe.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
    let metadata: Value = serde_json::from_str(&output(&mut describe, "cargo", manifest)?)
        .map_err(|_| refuse("Cargo cannot describe it"))?;
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let path = |value: &Value| PathBuf::from(value.as_str().unwrap_or_default());
    let (packages, wanted) = (list(&metadata["packages"]), manifest.canonicalize().at(manifest)?);
    let package = packages
        .iter()
        .find(|package| path(&package["manifest_path"]).canonicalize().is_ok_and(|found| found == wanted));
    let package = package.ok_or_else(|| refuse("a workspace, not a package: name one of its members"))?;
    let binaries: Vec<Value> = list(&package["targets"])
        .into_iter()
        .filter(|target| target["kind"][0] == "bin")
        .map(|target| target["name"].clone())
        .collect();
    let preferred = [&package["default_run"], &package["name"]].into_iter().find(|name| binaries.contains(name));
    let binary =
        preferred.or(binaries.first()).and_then(Value::as_str).ok_or_else(|| refuse("the package has no binary"))?;

    // Cargo names files of the workspace by relative paths already.
    let dependencies = packages
        .iter()
        .flat_map(|package| list(&package["dependencies"]))
        .filter(|dependency| dependency["path"].is_string());
    let mut remaps: Vec<String> = dependencies
        .map(|dependency| remap(&path(&dependency["path"]), dependency["name"].as_str().unwrap_or_default()))
        .collect();
    remaps.extend(registry_folders().iter().map(|folder| remap(folder, "")));
    remaps.sort();
    remaps.dedup();

    let folder = path(&metadata["target_directory"]).join(sysroot.target.triple());
    let ir = folder.join(format!("{binary}.ll"));
    let _held = fs::create_dir_all(&folder).and_then(|()| locked(&ir.with_extension("lock"))).at(&folder)?;
    let mut cargo = command("rustc", sysroot, remaps);
    cargo.envs(options.opt_level.as_ref().map(|level| ("CARGO_PROFILE_RELEASE_OPT_LEVEL", level)));
    cargo.envs(options.overflow_checks.map(|checks| ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", checks.to_string())));
    // Nothing is linked, so Cargo never finds the binary fresh, and rustc always writes the file.
    run(
        cargo
            .args(["--quiet", "--bin", binary, "--manifest-path"])
            .arg(manifest)
            .arg("--")
            .args(sysroot.emit_flags(&ir)),
        "cargo",
        manifest,
    )?;
    fs::read_to_string(&ir).at(&ir)
}

/// Where Cargo unpacks the crates of each registry.
fn registry_folders() -> Vec<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let entries = home.and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
