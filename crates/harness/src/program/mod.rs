//! A program with its symbols, and starting the machine that it is for.

mod elf;
mod gemdos_symbols;
mod image;
mod labels;
mod media;
mod symbols;

use std::path::{Path, PathBuf};

use petri_c64::C64;
use petri_machine::{Machine, Segment};
use petri_st::St;

use crate::{Error, Result, files};
use image::Image;
use petri_machine::Computer;
pub(crate) use symbols::{Symbol, Symbols};

/// The limit for a program, and for a file of symbols.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// How the machines are built. Each ignores the other's part.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub st: petri_st::Options,
    pub c64: petri_c64::Options,
}

/// Something that a machine can run.
#[derive(Clone, Debug)]
pub struct Program {
    /// What messages call it.
    name: PathBuf,
    image: Image,
    pub(crate) symbols: Symbols,
}

impl Program {
    /// Reads a program, and the labels in a `.lbl` file beside it.
    pub fn read(path: &Path, computer: Option<Computer>) -> Result<Self> {
        let mut program = Self::parse(path, files::read(path, MAX_FILE_BYTES)?, computer)?;
        if program.symbols.is_empty() {
            // Nobody asked for that file, so its faults are no reason not to run.
            _ = program.read_symbols(&path.with_extension("lbl"));
        }
        Ok(program)
    }

    /// Recognises a program by its content. `computer` settles what that leaves open.
    pub fn parse(name: &Path, file: Vec<u8>, computer: Option<Computer>) -> Result<Self> {
        let (image, symbols) = image::recognise(name, file, computer).map_err(|cause| Error::in_file(name, cause))?;
        Ok(Self { name: name.to_owned(), image, symbols })
    }

    /// Takes its symbols from an ELF file or a label file.
    pub fn read_symbols(&mut self, path: &Path) -> Result<()> {
        let file = files::read(path, MAX_FILE_BYTES)?;
        self.symbols = if file.starts_with(elf::MAGIC) {
            elf::parse(&file).map_err(|cause| Error::in_file(path, cause))?.symbols
        } else {
            labels::parse(path, &file)?
        };
        Ok(())
    }

    /// Takes its symbols from the same program as an ELF file.
    pub fn with_symbols_of(mut self, elf: &[u8]) -> Result<Self> {
        self.symbols = elf::parse(elf).map_err(|cause| Error::in_file(&self.name, cause))?.symbols;
        Ok(self)
    }

    /// A TOS image, to boot.
    pub fn tos(path: &Path) -> Result<Self> {
        let image = Image::Tos(files::read(path, MAX_FILE_BYTES)?);
        Ok(Self { name: path.to_owned(), image, symbols: Symbols::default() })
    }

    /// No program: the C64 boots the ROMs of its setup.
    pub fn c64_roms(kernal: &Path) -> Self {
        Self { name: kernal.to_owned(), image: Image::C64(None), symbols: Symbols::default() }
    }

    pub fn computer(&self) -> Computer {
        if matches!(self.image, Image::C64(_)) { Computer::C64 } else { Computer::St }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub(crate) fn boot(&self, setup: &Setup) -> Result<Box<dyn Machine>> {
        let st = match &self.image {
            Image::Gemdos(file) => St::with_program(file, &setup.st),
            Image::StExecutable(executable) => St::with_executable(executable, &setup.st),
            Image::Tos(image) => St::with_tos(image),
            Image::C64(program) => {
                let c64 = C64::new(program.as_ref(), &setup.c64).map_err(|error| Error::in_file(&self.name, error))?;
                return Ok(Box::new(c64));
            }
        };
        Ok(Box::new(st.map_err(|error| Error::in_file(&self.name, error))?))
    }

    /// Its code where it is loaded.
    pub(crate) fn code(&self) -> Result<Vec<Segment>> {
        Ok(match &self.image {
            Image::Gemdos(file) => vec![petri_st::text_of(file).map_err(|error| Error::in_file(&self.name, error))?],
            Image::StExecutable(executable) => executable.segments.clone(),
            Image::C64(Some(program)) => program.segments(),
            Image::Tos(_) | Image::C64(None) => Vec::new(),
        })
    }

    /// The address of its first instruction, where the file names one.
    pub(crate) fn entry(&self) -> Option<u32> {
        match &self.image {
            Image::StExecutable(executable) => Some(executable.entry),
            Image::C64(Some(program)) => program.entry().map(u32::from),
            Image::Gemdos(_) | Image::Tos(_) | Image::C64(None) => None,
        }
    }
}
