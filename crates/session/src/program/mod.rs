//! A program with its symbols, and starting the machine that it is for.

mod dwarf;
mod elf;
mod gemdos_symbols;
mod image;
mod labels;
mod media;
mod symbols;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use dwarf::{Call, Dwarf};
use image::Image;
use petri_c64::C64;
use petri_machine::storage::{Link, Memory};
use petri_machine::{Computer, Machine, Segment};
use petri_media::Floppy;
use petri_st::St;
pub use symbols::{Symbol, Symbols};

use crate::{Error, Result};

/// How the machines are built. Each ignores the other's part.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub st: petri_st::Options,
    /// The program that starts from an ST's disk, if not the one that it would start by itself.
    pub st_file: Option<String>,
    pub c64: petri_c64::Options,
}

/// Something that a machine can run.
#[derive(Clone, Debug)]
pub struct Program {
    /// What messages call it.
    name: PathBuf,
    image: Image,
    pub symbols: Symbols,
    /// The ELF file that the symbols are from, for its source lines.
    elf: Option<Arc<[u8]>>,
    /// How much further on than usual a TOS has loaded it.
    displacement: u32,
}

impl Program {
    /// Recognises a program by its content. `computer` settles what that leaves open.
    pub fn parse(name: &Path, file: Vec<u8>, computer: Option<Computer>) -> Result<Self> {
        let elf = file.starts_with(elf::MAGIC).then(|| file[..].into());
        let (image, symbols) = image::recognise(name, file, computer).map_err(|cause| Error::in_file(name, cause))?;
        Ok(Self { name: name.to_owned(), image, symbols, elf, displacement: 0 })
    }

    /// Takes its symbols from an ELF file or a label file. `name` is for messages.
    pub fn take_symbols(&mut self, name: &Path, file: &[u8]) -> Result<()> {
        self.symbols = if file.starts_with(elf::MAGIC) {
            elf::parse(file).map_err(|cause| Error::in_file(name, cause))?.symbols
        } else {
            labels::parse(name, file)?
        };
        self.elf = file.starts_with(elf::MAGIC).then(|| file.into());
        Ok(())
    }

    /// Takes its symbols from the same program as an ELF file.
    pub fn with_symbols_of(mut self, elf: &[u8]) -> Result<Self> {
        self.symbols = elf::parse(elf).map_err(|cause| Error::in_file(&self.name, cause))?.symbols;
        self.elf = Some(elf.into());
        Ok(self)
    }

    pub(crate) fn dwarf(&self) -> Option<Dwarf<'_>> {
        Dwarf::of(self.elf.as_deref()?)
    }

    /// What an address of the running program is in its ELF file.
    pub(crate) fn address_in_file(&self, address: u32) -> u32 {
        address.wrapping_sub(self.displacement)
    }

    /// No program: a machine boots the ROMs of its setup. `name` is one of those.
    pub fn none(computer: Computer, name: &Path) -> Self {
        let image = if computer == Computer::St { Image::StDisk(None) } else { Image::C64(None) };
        Self { name: name.to_owned(), image, symbols: Symbols::default(), elf: None, displacement: 0 }
    }

    /// Whether it is a disk for the ST.
    pub fn is_floppy(&self) -> bool {
        matches!(self.image, Image::StDisk(Some(_)))
    }

    pub fn computer(&self) -> Computer {
        if matches!(self.image, Image::C64(_)) { Computer::C64 } else { Computer::St }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Fills in what a setup leaves to the program. A bare TOS gets no drive C that nobody has asked for.
    pub(crate) fn complete(&self, setup: &mut Setup) {
        match &self.image {
            Image::StDisk(None) | Image::C64(_) => return,
            Image::StDisk(floppy) => setup.st.disk.clone_from(floppy),
            Image::Gemdos(_) | Image::StExecutable(_) => {}
        }
        setup.st.storage.get_or_insert_with(|| Link::new(Memory::default()));
    }

    /// `written_disk` takes the place of the disk that the setup has.
    pub(crate) fn boot(&mut self, setup: &Setup, written_disk: Option<&[u8]>) -> Result<Box<dyn Machine>> {
        let mut options = setup.st.clone();
        options.disk = written_disk.and_then(|image| Floppy::parse(image).ok()).or(options.disk);
        let st = match &self.image {
            Image::Gemdos(file) => St::with_program(file, &options),
            Image::StExecutable(executable) => St::with_executable(executable, &options),
            Image::StDisk(_) => St::switched_on(setup.st_file.as_deref(), &options),
            Image::C64(program) => {
                let c64 = C64::new(program.as_ref(), &setup.c64).map_err(|error| Error::in_file(&self.name, error))?;
                return Ok(Box::new(c64));
            }
        };
        let st = st.map_err(|error| Error::in_file(&self.name, error))?;
        if let (Image::Gemdos(_), [text]) = (&self.image, &self.code()?[..]) {
            let displacement = st.text_address().wrapping_sub(text.address);
            self.symbols.shift(displacement.wrapping_sub(std::mem::replace(&mut self.displacement, displacement)));
        }
        Ok(Box::new(st))
    }

    /// Its code where it is loaded.
    pub fn code(&self) -> Result<Vec<Segment>> {
        Ok(match &self.image {
            Image::Gemdos(file) => vec![petri_st::text_of(file).map_err(|error| Error::in_file(&self.name, error))?],
            Image::StExecutable(executable) => executable.segments.clone(),
            Image::C64(Some(program)) => program.segments(),
            Image::StDisk(_) | Image::C64(None) => Vec::new(),
        })
    }

    /// The address of its first instruction, where the file names one.
    pub fn entry(&self) -> Option<u32> {
        match &self.image {
            Image::StExecutable(executable) => Some(executable.entry),
            Image::C64(Some(program)) => program.entry().map(u32::from),
            Image::Gemdos(_) | Image::StDisk(_) | Image::C64(None) => None,
        }
    }
}
