//! The PROGRAM of `petri run`, `petri debug` and a scenario's `run`, with the ROMs to run it on.

use std::path::{Path, PathBuf};

use clap::Args;
use petri_c64::{LoadError, Roms};
use petri_harness::internal::{Computer, Program, Session, read};
use petri_harness::{Error, ErrorKind, Result};

use crate::options::{Hardware, machine_name};
use crate::source::{self, Selection};

const MAX_ROM_BYTES: u64 = 64 << 10;

#[derive(Args, Debug)]
pub struct ProgramFile {
    /// A GEMDOS program (.prg, .tos, .ttp), a C64 .prg or .crt, an ELF file, a Cargo package or a .rs file
    program: Option<PathBuf>,
    /// The machine, where neither the file's content nor the source's `entry!` tells
    #[arg(long, ignore_case = true, value_parser = machine_name())]
    machine: Option<Computer>,
    /// Symbols from an ELF file, or from a label file as `cl65 -Ln` writes [default: the .lbl file beside PROGRAM]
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
    /// Your own C64 KERNAL ROM
    #[arg(long, value_name = "FILE", requires = "basic", help_heading = "ROMs")]
    kernal: Option<PathBuf>,
    /// Your own C64 BASIC ROM
    #[arg(long, value_name = "FILE", requires = "kernal", help_heading = "ROMs")]
    basic: Option<PathBuf>,
    /// Your own C64 character ROM
    #[arg(long, value_name = "FILE", help_heading = "ROMs")]
    chargen: Option<PathBuf>,
    /// Your own TOS image, to boot without a PROGRAM
    #[arg(long, value_name = "FILE", conflicts_with_all = ["program", "kernal", "chargen"], help_heading = "ROMs")]
    tos: Option<PathBuf>,
}

impl ProgramFile {
    pub fn load(&self) -> Result<Program> {
        self.load_or(|| Err(ErrorKind::Input.because("a PROGRAM is needed; see --help")))
    }

    fn load_or(&self, otherwise: impl FnOnce() -> Result<Program>) -> Result<Program> {
        let mut program = match &self.program {
            Some(path) if source::is_source(path) => source::load(path, self.machine, &self.selection)?,
            Some(path) => self.selection.refuse_for(path).and_then(|()| Program::read(path, self.machine))?,
            None => otherwise()?,
        };
        if let Some(path) = &self.symbols {
            program.read_symbols(path)?;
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
            (Some(tos), _) => self.file.load_or(|| Program::tos(tos))?,
            (_, Some(kernal)) => self.file.load_or(|| Ok(Program::c64_roms(kernal)))?,
            _ => self.file.load()?,
        };
        if let (Computer::St, Some(rom)) = (program.computer(), self.kernal.as_ref().or(self.chargen.as_ref())) {
            return Err(Error::in_file(rom, "this is a ROM for the C64, and the program is for the ST"));
        }
        if program.computer() == Computer::C64 && self.args.is_some() {
            return Err(Error::in_file(program.name(), "--args is for the ST; a C64 program has no command line"));
        }
        let mut setup = hardware.setup(program.computer(), repeatable)?;
        setup.st.command_line = self.args.clone().unwrap_or_default();
        let roms = &mut setup.c64.roms;
        fit(roms, self.kernal.as_deref(), Roms::set_kernal)?;
        fit(roms, self.basic.as_deref(), Roms::set_basic)?;
        fit(roms, self.chargen.as_deref(), Roms::set_characters)?;
        Session::start(program, setup)
    }
}

type Socket = fn(&mut Roms, Vec<u8>) -> std::result::Result<(), LoadError>;

fn fit(roms: &mut Roms, image: Option<&Path>, socket: Socket) -> Result<()> {
    image.map_or(Ok(()), |path| socket(roms, read(path, MAX_ROM_BYTES)?).map_err(|error| Error::in_file(path, error)))
}
