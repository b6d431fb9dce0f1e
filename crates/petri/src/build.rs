//! `petri build`, `petri check` and `petri clippy`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use petri_compiler::ship::{self, Extra};
use petri_compiler::stages::Lint;
use petri_compiler::{Program, Target as Computer};
use petri_harness::internal::{check_writable, read, write};
use petri_harness::{Error, Result};
use petri_session::MAX_FILE_BYTES;

use crate::options::machine_name;
use crate::source::{Chosen, Selection, identity, refused};
use crate::web;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Form {
    /// A program for the machine
    Prg,
    /// The same code for fixed addresses, with symbols and source lines
    Elf,
    /// A C64 disk that starts it
    D64,
    /// A C64 cartridge
    Crt,
    /// An ST floppy that starts it
    St,
    /// A page that plays it in a browser
    Html,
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
    /// Put another file on the disk, or on the drive of a page
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// Make the program smaller: it unpacks itself when it starts
    #[arg(long)]
    pack: bool,
    /// Also write where everything lies
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Build {
    pub fn execute(&self) -> Result<()> {
        let (source, form) = (identity(&self.source)?, self.form());
        self.spare(&source)?;
        // A folder that is missing now may be Cargo's `target`, which the build makes.
        self.outputs()
            .filter(|output| output.with_file_name(".").exists())
            .try_for_each(|output| check_writable(output))?;
        let chosen = Chosen::new(&self.source, self.machine, &self.selection)?;
        self.spare(&identity(chosen.source.main_file())?)?;
        self.check_options(form, chosen.options.machine)?;
        let extras = self.add.iter().map(|path| self.extra(path)).collect::<Result<Vec<_>>>()?;
        let program = chosen.compile()?;
        let bytes = self.ship(&program, form, chosen.options.machine, &extras);
        write(&self.output, &bytes.map_err(|cause| Error::in_file(&self.output, cause))?)?;
        self.map.iter().try_for_each(|map| write(map, program.map.as_bytes()))
    }

    fn check_options(&self, form: Form, machine: Computer) -> Result<()> {
        let refusal = match (form, machine) {
            (Form::D64 | Form::Crt, Computer::St) => {
                "this is a file for the C64, and the program is for the ST; build it with --machine c64"
            }
            (Form::St, Computer::C64) => {
                "this is a floppy for the ST, and the program is for the C64; build it with --machine st"
            }
            (Form::D64 | Form::St | Form::Html, _) => return Ok(()),
            _ if !self.add.is_empty() => "--add is for a .d64, a .st or a .html",
            (Form::Elf | Form::Asm | Form::Ir, _) if self.pack => "--pack is for a program, a disk or a cartridge",
            _ => return Ok(()),
        };
        Err(Error::in_file(&self.output, refusal))
    }

    fn extra(&self, path: &Path) -> Result<Extra> {
        self.spare(&identity(path)?)?;
        Ok(Extra {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            bytes: read(path, MAX_FILE_BYTES)?,
        })
    }

    fn ship(
        &self,
        program: &Program,
        form: Form,
        machine: Computer,
        extras: &[Extra],
    ) -> std::result::Result<Vec<u8>, ship::Refusal> {
        let name = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let prg = if self.pack { ship::pack(&program.prg, machine)? } else { program.prg.clone() };
        match form {
            Form::Prg => Ok(prg),
            Form::D64 => ship::disk(&name, &prg, extras),
            Form::Crt => ship::cartridge(&name, &prg),
            Form::St => ship::floppy(&name, &prg, extras),
            Form::Html => Ok(web::page_of_program(&self.title(), &prg, machine, extras).into()),
            Form::Elf => Ok(program.elf.clone()),
            Form::Asm => Ok(program.assembly.clone().into()),
            Form::Ir => Ok(program.ir.clone().into()),
        }
    }

    /// A site's first page is named for its place, and not for its game.
    fn title(&self) -> String {
        let source =
            identity(&self.source).ok().filter(|_| self.output.file_stem().is_some_and(|stem| stem == "index"));
        source.as_ref().unwrap_or(&self.output).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.map.iter().chain([&self.output])
    }

    fn spare(&self, source: &Path) -> Result<()> {
        let endangered = self.outputs().find(|output| identity(output).is_ok_and(|output| output == source));
        endangered.map_or(Ok(()), |output| Err(Error::in_file(output, "this is the source, and would be overwritten")))
    }

    fn form(&self) -> Form {
        self.emit.unwrap_or_else(|| {
            match &*self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
                "elf" => Form::Elf,
                "d64" => Form::D64,
                "crt" => Form::Crt,
                "st" => Form::St,
                "html" => Form::Html,
                _ => Form::Prg,
            }
        })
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
