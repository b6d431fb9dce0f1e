//! Rust source: `petri new`, `petri build`, and a SOURCE given where a PROGRAM is wanted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::{Args, ValueEnum};
use petri_compiler::{Options, Target};
use petri_harness::internal::{Computer, Program, check_writable, write};
use petri_harness::{Error, ErrorKind, Result};

use crate::entry::{choose_machine, main_file};
use crate::options::machine_name;
use crate::terminal::note;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Form {
    /// A program for the machine
    Prg,
    /// The same code for fixed addresses, with symbols
    Elf,
    /// Its assembly text
    Asm,
    /// What the back end was given
    Ir,
}

#[derive(Args, Debug)]
pub struct Build {
    /// A Cargo package, or a single .rs file
    source: PathBuf,
    /// The machine to build for [default: the one that the source's `entry!` names]
    #[arg(long, ignore_case = true, value_parser = machine_name())]
    machine: Option<Computer>,
    /// The file to write
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "prg")]
    emit: Form,
}

#[derive(Args, Debug)]
pub struct New {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The machine that the game is for
    #[arg(long, ignore_case = true, value_parser = machine_name())]
    machine: Computer,
}

impl New {
    pub fn execute(&self) -> Result<()> {
        petri_compiler::new_project(&self.folder, target(self.machine))
            .map_err(|error| ErrorKind::Input.because(error))?;
        note(format!(
            "Made {}. In it, `cargo run` plays the game and `petri test` checks its frames.",
            self.folder.display()
        ));
        Ok(())
    }
}

fn target(machine: Computer) -> Target {
    match machine {
        Computer::St => Target::St,
        Computer::C64 => Target::C64,
    }
}

impl Build {
    pub fn execute(&self) -> Result<()> {
        let source = identity(&self.source)?;
        if self.output.canonicalize().is_ok_and(|output| output == source || output == main_file(&source)) {
            return Err(Error::in_file(&self.output, "this is the source, and would be overwritten"));
        }
        let machine = choose_machine(&self.source, self.machine)?;
        // A folder that is missing now may be Cargo's `target`, which the build makes.
        if self.output.with_file_name(".").exists() {
            check_writable(&self.output)?;
        }
        let program = compile(&self.source, machine)?;
        let bytes = match self.emit {
            Form::Prg => &program.prg,
            Form::Elf => &program.elf,
            Form::Asm => program.assembly.as_bytes(),
            Form::Ir => program.ir.as_bytes(),
        };
        write(&self.output, bytes)
    }
}

/// One name for a source, however it is reached.
fn identity(source: &Path) -> Result<PathBuf> {
    source.canonicalize().map_err(|error| Error::cannot_read(source, error))
}

fn compile(source: &Path, machine: Computer) -> Result<petri_compiler::Program> {
    let options = Options::new(target(machine));
    petri_compiler::build(source, &options).map_err(|error| ErrorKind::Input.because(error))
}

pub fn is_source(path: &Path) -> bool {
    path.is_dir() || path.ends_with("Cargo.toml") || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rs"))
}

/// The program that a source builds to, with its symbols. However many scenarios run it, it is built once.
pub fn load(source: &Path, machine: Option<Computer>) -> Result<Program> {
    static BUILT: Mutex<BTreeMap<(PathBuf, Computer), Result<Program>>> = Mutex::new(BTreeMap::new());
    let (identity, machine) = (identity(source)?, choose_machine(source, machine)?);
    let build = || {
        let built = compile(source, machine)?;
        Program::parse(source, built.prg, Some(machine))?.with_symbols_of(&built.elf)
    };
    BUILT.lock().unwrap_or_else(PoisonError::into_inner).entry((identity, machine)).or_insert_with(build).clone()
}
