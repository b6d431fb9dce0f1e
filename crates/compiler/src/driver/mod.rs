//! Runs rustc and Cargo, to get a whole program as one file of LLVM IR.

mod embedded;
mod file;
mod package;
mod process;
mod project;
mod sysroot;

use std::path::Path;

pub use file::native;
pub use package::cargo;
pub use project::new_project;

use crate::error::At;
use crate::{Error, Options};
use sysroot::Sysroot;

/// LLVM's text for a program, and for the runtime that goes with it.
pub struct LlvmIr {
    pub program: String,
    pub runtime: String,
}

pub fn front_end(source: &Path, options: &Options) -> Result<LlvmIr, Error> {
    let is_folder = source.metadata().at(source)?.is_dir();
    let manifest = if is_folder { source.join("Cargo.toml") } else { source.into() };
    let is_file = !is_folder && source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"));
    let is_package = manifest.ends_with("Cargo.toml") && manifest.exists();
    if !is_file && !is_package {
        return Err(Error::Source { path: source.into(), cause: "not a `.rs` file or a Cargo package".into() });
    }
    let sysroot = Sysroot::provide(options.machine)?;
    let program = if is_file {
        file::compile(source, &sysroot, options)?
    } else {
        package::compile(&manifest, &sysroot, options)?
    };
    Ok(LlvmIr { program, runtime: sysroot.runtime()? })
}
