//! Tells what a file is, and starts the machine that it is for.

use std::path::{Path, PathBuf};

use petri_c64::C64;
use petri_machine::{Executable, Key, Machine, Segment};
use petri_st::St;

use crate::symbols::Symbols;
use crate::{Error, Result, elf, files, gemdos_symbols};

pub const MAX_PROGRAM_BYTES: u64 = 16 << 20;

/// Extensions of disk and tape images.
const MEDIA: [&str; 11] = ["d64", "d71", "d81", "g64", "x64", "t64", "tap", "st", "msa", "stx", "dim"];
/// The sizes of 35-track and 40-track `.d64` files, with and without error bytes, and of common `.st` files.
const MEDIA_SIZES: [(usize, &str); 6] =
    [(174_848, "d64"), (175_531, "d64"), (196_608, "d64"), (197_376, "d64"), (368_640, "st"), (737_280, "st")];
const MEDIA_SIGNATURES: [(&[u8], &str); 5] = [
    (b"C64S tape", "t64"),
    (b"C64 tape", "t64"),
    (b"C64-TAPE-RAW", "tap"),
    (b"GCR-1541", "g64"),
    (b"\x0e\x0f\x00", "msa"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Computer {
    St,
    C64,
}

impl Computer {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::St => "ST",
            Self::C64 => "C64",
        }
    }

    pub fn has_key(self, key: Key) -> bool {
        match self {
            Self::St => petri_st::has_key(key),
            Self::C64 => petri_c64::has_key(key),
        }
    }

    /// An address as that machine's programmers write it.
    pub(crate) fn address(self, address: u32) -> String {
        match self {
            Self::St => format!("${address:06X}"),
            Self::C64 => format!("${address:04X}"),
        }
    }
}

/// How the machines are built. Each ignores the other's part.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub st: petri_st::Options,
    pub c64: petri_c64::Options,
}

#[derive(Clone, Debug)]
enum Image {
    Gemdos(Vec<u8>),
    StExecutable(Executable),
    Tos(Vec<u8>),
    /// Without a program, the C64 boots its ROMs.
    C64(Option<petri_c64::Program>),
}

/// Something that a machine can run.
#[derive(Clone, Debug)]
pub struct Program {
    /// What messages call it.
    name: PathBuf,
    image: Image,
    pub symbols: Symbols,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The kind of disk or tape image that a file is.
fn medium(name: &Path, file: &[u8]) -> Option<&'static str> {
    let by_signature = MEDIA_SIGNATURES.iter().find(|(signature, _)| file.starts_with(signature)).map(|kind| kind.1);
    let by_size = MEDIA_SIZES.iter().find(|&&(size, _)| size == file.len() && !petri_st::is_program(file));
    MEDIA.into_iter().find(|kind| has_extension(name, kind)).or(by_signature).or(by_size.map(|kind| kind.1))
}

/// Any bytes would load on a C64, so only the usual load addresses count as a sign of one.
fn looks_like_c64(name: &Path, file: &[u8]) -> bool {
    match file {
        [0x00 | 0x01, 0x08, ..] | [0xff, 0x07, ..] => true,
        [0x00, 0x02..=0xcf, ..] | [0x3c, 0x03, ..] | [0xa7, 0x02, ..] => has_extension(name, "prg"),
        _ => file.starts_with(b"C64 CARTRIDGE") || petri_c64::Program::parse(file).is_ok_and(|it| it.has_sys_line()),
    }
}

impl Program {
    /// Reads a program, and the labels in a `.lbl` file beside it.
    pub fn read(path: &Path, computer: Option<Computer>) -> Result<Self> {
        let mut program = Self::parse(path, files::read(path, MAX_PROGRAM_BYTES)?, computer)?;
        if program.symbols.is_empty() {
            // Nobody asked for that file, so its faults are no reason not to run.
            program.symbols = Symbols::read(&path.with_extension("lbl")).unwrap_or_default();
        }
        Ok(program)
    }

    /// Recognises a program by its content. `computer` settles what that leaves open.
    pub fn parse(name: &Path, file: Vec<u8>, computer: Option<Computer>) -> Result<Self> {
        let (image, symbols) = Self::recognise(name, file, computer).map_err(|cause| Error::in_file(name, cause))?;
        Ok(Self { name: name.to_owned(), image, symbols })
    }

    fn recognise(
        name: &Path,
        file: Vec<u8>,
        wanted: Option<Computer>,
    ) -> std::result::Result<(Image, Symbols), String> {
        if let Some(kind) = medium(name, &file) {
            return Err(format!("disk and tape images (.{kind}) are not supported; extract the program from it"));
        }
        if file.is_empty() {
            return Err("the file is empty".to_owned());
        }
        let linked = file.starts_with(elf::MAGIC).then(|| elf::parse(&file)).transpose()?;
        let found = match &linked {
            Some(linked) => linked.computer,
            None if petri_st::is_program(&file) => Some(Computer::St),
            None => looks_like_c64(name, &file).then_some(Computer::C64),
        };
        let computer = match (found, wanted) {
            (Some(found), Some(wanted)) if found != wanted => {
                return Err(format!("this program is for the {}, not the {}", found.name(), wanted.name()));
            }
            _ => found.or(wanted).ok_or(
                "not a GEMDOS program, a C64 .prg or .crt, or an ELF file for either; \
                 for a C64 program with an unusual load address, give --machine c64",
            )?,
        };
        let c64 = |program: std::result::Result<_, petri_c64::LoadError>| {
            program.map(|program| Image::C64(Some(program))).map_err(|error| error.to_string())
        };
        Ok(match (linked, computer) {
            (Some(linked), Computer::St) => (Image::StExecutable(linked.executable), linked.symbols),
            (Some(linked), Computer::C64) => {
                (c64(petri_c64::Program::from_executable(&linked.executable))?, linked.symbols)
            }
            (None, Computer::St) => {
                let text = petri_st::text_of(&file).map_err(|error| error.to_string())?;
                let symbols = gemdos_symbols::read(&file, text.address).unwrap_or_default();
                (Image::Gemdos(file), symbols)
            }
            (None, Computer::C64) => (c64(petri_c64::Program::parse(&file))?, Symbols::default()),
        })
    }

    /// Takes its symbols from the same program as an ELF file.
    pub fn with_symbols_of(mut self, elf: &[u8]) -> Result<Self> {
        self.symbols = elf::parse(elf).map_err(|cause| Error::in_file(&self.name, cause))?.symbols;
        Ok(self)
    }

    /// A TOS image, to boot.
    pub fn tos(path: &Path) -> Result<Self> {
        let image = Image::Tos(files::read(path, MAX_PROGRAM_BYTES)?);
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

    /// Its code where it is loaded, and the address at which that starts to run.
    pub(crate) fn code(&self) -> Result<(Vec<Segment>, Option<u32>)> {
        Ok(match &self.image {
            Image::Gemdos(file) => {
                (vec![petri_st::text_of(file).map_err(|error| Error::in_file(&self.name, error))?], None)
            }
            Image::StExecutable(executable) => (executable.segments.clone(), Some(executable.entry)),
            Image::C64(Some(program)) => (program.segments(), program.entry().map(u32::from)),
            Image::Tos(_) | Image::C64(None) => (Vec::new(), None),
        })
    }
}
