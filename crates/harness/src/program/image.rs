//! Tells from a file's content what it is, and which machine it is for.

use std::path::Path;

use petri_machine::Executable;

use super::symbols::Symbols;
use super::{elf, gemdos_symbols, media};
use petri_machine::Computer;

/// Where C64 programs load that BASIC can `RUN`: at its start, or just before.
const BASIC_ADDRESSES: std::ops::RangeInclusive<u16> = 0x07ff..=0x0801;
/// Free places below the C64's screen, where short routines load.
const TAPE_BUFFER: u16 = 0x033c;
const SPARE_BYTES: u16 = 0x02a7;

/// What a machine is started with.
#[derive(Clone, Debug)]
pub enum Image {
    Gemdos(Vec<u8>),
    StExecutable(Executable),
    Tos(Vec<u8>),
    /// Without a program, the C64 boots its ROMs.
    C64(Option<petri_c64::Program>),
}

/// `wanted` settles what the content leaves open, and must not contradict it.
pub fn recognise(name: &Path, file: Vec<u8>, wanted: Option<Computer>) -> Result<(Image, Symbols), String> {
    if let Some(kind) = media::kind(name, &file) {
        return Err(format!("disk and tape images (.{kind}) are not supported; extract the program from it"));
    }
    if file.is_empty() {
        return Err("the file is empty".to_owned());
    }
    if file.starts_with(elf::MAGIC) {
        let elf::Linked { computer, executable, symbols } = elf::parse(&file)?;
        let image = match choose(computer, wanted)? {
            Computer::St => Image::StExecutable(executable),
            Computer::C64 => c64_image(petri_c64::Program::from_executable(&executable))?,
        };
        return Ok((image, symbols));
    }
    let found = if petri_st::is_program(&file) {
        Some(Computer::St)
    } else {
        looks_like_c64(name, &file).then_some(Computer::C64)
    };
    match choose(found, wanted)? {
        Computer::St => {
            let text = petri_st::text_of(&file).map_err(|error| error.to_string())?;
            let symbols = gemdos_symbols::read(&file, text.address).unwrap_or_default();
            Ok((Image::Gemdos(file), symbols))
        }
        Computer::C64 => Ok((c64_image(petri_c64::Program::parse(&file))?, Symbols::default())),
    }
}

fn choose(found: Option<Computer>, wanted: Option<Computer>) -> Result<Computer, String> {
    match (found, wanted) {
        (Some(found), Some(wanted)) if found != wanted => {
            Err(format!("this program is for the {}, not the {}", found.name(), wanted.name()))
        }
        (Some(computer), _) | (None, Some(computer)) => Ok(computer),
        (None, None) => Err("not a GEMDOS program, a C64 .prg or .crt, or an ELF file for either; \
                             for a C64 program with an unusual load address, give --machine c64"
            .to_owned()),
    }
}

fn c64_image(program: Result<petri_c64::Program, petri_c64::LoadError>) -> Result<Image, String> {
    program.map(|program| Image::C64(Some(program))).map_err(|error| error.to_string())
}

/// Any bytes would load on a C64, so only the usual load addresses count as a sign of one.
fn looks_like_c64(name: &Path, file: &[u8]) -> bool {
    let Some(address) = file.first_chunk().copied().map(u16::from_le_bytes) else { return false };
    let is_free_page = address.is_multiple_of(0x100) && (0x0200..0xd000).contains(&address);
    let is_named_prg = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prg"));
    BASIC_ADDRESSES.contains(&address)
        || is_named_prg && (is_free_page || matches!(address, TAPE_BUFFER | SPARE_BYTES))
        || file.starts_with(b"C64 CARTRIDGE")
        || petri_c64::Program::parse(file).is_ok_and(|program| program.has_sys_line())
}
