//! The PROGRAM of `petri run`, `petri debug` and a scenario's `run`, with the ROMs to run it on.

use std::path::{Path, PathBuf};

use clap::Args;
use petri_harness::internal::{Computer, Program, Session, read_program, read_symbols};
use petri_harness::{Error, ErrorKind, Result};

use crate::options::{Hardware, machine_name};
use crate::source::{self, Selection};

#[derive(Args, Debug)]
pub struct ProgramFile {
    /// A GEMDOS program (.prg, .tos, .ttp), an ST floppy (.st, .msa), a C64 .prg, .crt or .sid, an ELF file, a Cargo package or a .rs file
    program: Option<PathBuf>,
    /// The machine, where neither the file's content nor the source's `entry!` tells
    #[arg(long, ignore_case = true, value_parser = machine_name())]
    machine: Option<Computer>,
    /// Symbols from an ELF file, or a label file of cc65, ACME, 64tass, DASM or KickAssembler [default: the .lbl file beside PROGRAM]
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Args, Debug)]
pub struct Target {
    #[command(flatten)]
    file: ProgramFile,
    /// The command line of a .ttp program
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    args: Option<String>,
    /// The program on a disk image that starts [default: the first]
    #[arg(long = "file", value_name = "NAME")]
    start_file: Option<String>,
    /// Your own C64 KERNAL ROM
    #[arg(long, value_name = "FILE", requires = "basic", help_heading = "ROMs")]
    kernal: Option<PathBuf>,
    /// Your own C64 BASIC ROM
    #[arg(long, value_name = "FILE", requires = "kernal", help_heading = "ROMs")]
    basic: Option<PathBuf>,
    /// Your own C64 character ROM
    #[arg(long, value_name = "FILE", help_heading = "ROMs")]
    chargen: Option<PathBuf>,
    /// Your own TOS image, which starts the PROGRAM from drive C, or shows its desktop
    #[arg(long, value_name = "FILE", conflicts_with_all = ["kernal", "chargen"], help_heading = "ROMs")]
    tos: Option<PathBuf>,
}

impl ProgramFile {
    pub fn load(&self) -> Result<Program> {
        self.load_or(|| Err(ErrorKind::Input.because("a PROGRAM is needed; see --help")))
    }

    fn load_or(&self, otherwise: impl FnOnce() -> Result<Program>) -> Result<Program> {
        let mut program = match &self.program {
            Some(path) if source::is_source(path) => source::load(path, self.machine, &self.selection)?,
            Some(path) => self.selection.refuse_for(path).and_then(|()| read_program(path, self.machine))?,
            None => otherwise()?,
        };
        if let Some(path) = &self.symbols {
            read_symbols(&mut program, path)?;
        }
        Ok(program)
    }
}

impl Target {
    pub fn start(&self, hardware: &Hardware, repeatable: bool) -> Result<Session> {
        let program = match (&self.tos, &self.kernal) {
            (Some(tos), _) if self.file.machine == Some(Computer::C64) => {
                return Err(Error::in_file(tos, "--tos is for the ST, not the C64"));
            }
            (Some(tos), _) => self.file.load_or(|| Ok(Program::none(Computer::St, tos)))?,
            (_, Some(kernal)) => self.file.load_or(|| Ok(Program::none(Computer::C64, kernal)))?,
            _ => self.file.load()?,
        };
        let mut options = hardware.options();
        (options.args, options.file, options.tos) = (self.args.clone(), self.start_file.clone(), self.tos.clone());
        (options.kernal, options.basic, options.chargen) =
            (self.kernal.clone(), self.basic.clone(), self.chargen.clone());
        let file = self.file.program.as_deref().filter(|path| !source::is_source(path));
        let surroundings = hardware.surroundings(program.computer(), file, repeatable)?;
        options.start(program, &surroundings)
    }

    /// The file that `--write-disk` may change, if the PROGRAM turns out to be a disk or there is another.
    pub fn disk_to_write<'a>(&'a self, hardware: &'a Hardware) -> Option<&'a Path> {
        hardware.disk.as_deref().or(self.file.program.as_deref())
    }
}
