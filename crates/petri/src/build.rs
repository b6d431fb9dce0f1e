//! `petri build`, `petri check` and `petri clippy`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use petri_compiler::Target as Computer;
use petri_compiler::stages::Lint;
use petri_harness::internal::{check_writable, write};
use petri_harness::{Error, Result};

use crate::options::machine_name;
use crate::source::{Chosen, Selection, identity, refused};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Form {
    /// A program for the machine
    Prg,
    /// The same code for fixed addresses, with symbols and source lines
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
    /// The file to write. Its suffix chooses the form
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// What to write, whatever the suffix
    #[arg(long, value_name = "FORM")]
    emit: Option<Form>,
    /// Also write where everything lies
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Build {
    pub fn execute(&self) -> Result<()> {
        let (source, form) = (identity(&self.source)?, self.form()?);
        self.spare(&source)?;
        // A folder that is missing now may be Cargo's `target`, which the build makes.
        self.outputs()
            .filter(|output| output.with_file_name(".").exists())
            .try_for_each(|output| check_writable(output))?;
        let chosen = Chosen::new(&self.source, self.machine, &self.selection)?;
        self.spare(&identity(chosen.source.main_file())?)?;
        let program = chosen.compile()?;
        let bytes = match form {
            Form::Prg => &program.prg,
            Form::Elf => &program.elf,
            Form::Asm => program.assembly.as_bytes(),
            Form::Ir => program.ir.as_bytes(),
        };
        write(&self.output, bytes)?;
        self.map.iter().try_for_each(|map| write(map, program.map.as_bytes()))
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.map.iter().chain([&self.output])
    }

    fn spare(&self, source: &Path) -> Result<()> {
        let endangered = self.outputs().find(|output| identity(output).is_ok_and(|output| output == source));
        endangered.map_or(Ok(()), |output| Err(Error::in_file(output, "this is the source, and would be overwritten")))
    }

    fn form(&self) -> Result<Form> {
        let suffix = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match (self.emit, &*suffix) {
            (Some(form), _) => Ok(form),
            (_, "elf") => Ok(Form::Elf),
            (_, "d64" | "crt" | "st" | "html") => {
                Err(Error::in_file(&self.output, format!("Petri cannot write a .{suffix} file")))
            }
            _ => Ok(Form::Prg),
        }
    }
}

#[derive(Args, Debug)]
pub struct Check {
    /// A Cargo package, or a single .rs file
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The machine to check for [default: the one that the source's `entry!` names]
    #[arg(long, ignore_case = true, value_parser = machine_name())]
    machine: Option<Computer>,
    /// More arguments for the checker
    #[arg(last = true)]
    arguments: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

impl Check {
    pub fn execute(self, clippy: bool) -> Result<()> {
        let Chosen { source, options } = Chosen::new(Path::new(&self.source), self.machine, &self.selection)?;
        source.lint(&options, &Lint { clippy, arguments: self.arguments }).map_err(refused)
    }
}
