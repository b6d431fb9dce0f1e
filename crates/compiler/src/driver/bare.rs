//! rustc for a machine, for tools that give it their own arguments.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::embedded::GUEST;
use super::file::{ALLOCATOR, macros};
use super::sysroot::Sysroot;
use super::{LlvmIr, Toolchain};
use crate::stages::Unit;
use crate::{Error, Target};

pub struct Bare(Sysroot);

impl Bare {
    pub fn new(machine: Target) -> Result<Self, Error> {
        Sysroot::provide(&Toolchain::in_folder(Path::new("."))?, machine).map(Self)
    }

    /// It knows petri-guest, with the allocator.
    pub fn rustc(&self) -> Result<Command, Error> {
        let [named, found] = macros(&self.0.toolchain)?;
        let (guest, mut rustc) =
            (self.0.library("petri-guest", GUEST, &["-Copt-level=s", ALLOCATOR, &named])?, self.0.rustc());
        rustc.args(["-Cpanic=abort", "--extern=petri_guest", &found, "-L"]).arg(guest.folder);
        Ok(rustc)
    }

    /// The standard library's source.
    pub fn library(&self) -> Result<PathBuf, Error> {
        self.0.runtime().map(|(_, [_, library])| library.folder)
    }

    pub fn read(&self, program: &str) -> Result<Unit, Error> {
        let (runtime, roots) = self.0.runtime()?;
        Ok(Unit::read(
            &LlvmIr { program: program.into(), runtime, roots: roots.into(), inputs: Vec::new() },
            self.0.target,
        ))
    }
}
