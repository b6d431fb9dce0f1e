//! ELF files: what to load, and the symbols.

use goblin::elf::{Elf, header, program_header, section_header, sym};
use petri_machine::{Executable, Segment};

use crate::symbols::{Symbol, Symbols};
use petri_machine::Computer;

pub const MAGIC: &[u8] = b"\x7fELF";
/// The number that LLVM's 6502 port uses.
const EM_MOS: u16 = 6502;
/// The 68000's whole address space.
const MAX_LOADED_BYTES: u64 = 16 << 20;
const MAX_NAME_BYTES: usize = 1024;

pub struct Linked {
    /// `None` if the file does not say.
    pub computer: Option<Computer>,
    pub executable: Executable,
    pub symbols: Symbols,
}

pub fn parse(file: &[u8]) -> Result<Linked, String> {
    let elf = Elf::parse(file).map_err(|error| format!("damaged ELF file: {error}"))?;
    let computer = match elf.header.e_machine {
        header::EM_68K => Some(Computer::St),
        EM_MOS | header::EM_AVR => Some(Computer::C64),
        header::EM_NONE => None,
        other => return Err(format!("this ELF file is for {}, not a 68000 or a 6502", header::machine_to_str(other))),
    };
    if elf.is_64 || elf.header.e_type != header::ET_EXEC {
        return Err("this ELF file is not a linked 32-bit executable".to_owned());
    }
    let loaded =
        || elf.program_headers.iter().filter(|part| part.p_type == program_header::PT_LOAD && part.p_memsz > 0);
    match loaded().map(|part| part.p_memsz.max(part.p_filesz)).sum() {
        0 => return Err("this ELF file has nothing to load".to_owned()),
        1..=MAX_LOADED_BYTES => {}
        size => return Err(format!("this ELF file asks for {size} bytes of memory")),
    }
    // Start-up code copies a segment from its load address to where it runs. Some linkers give no load addresses.
    let has_load_addresses = loaded().any(|part| part.p_paddr != 0);
    let segment = |part: &goblin::elf::ProgramHeader| {
        let bytes = file.get(part.file_range()).ok_or("damaged ELF file: it ends within a segment")?.to_vec();
        let address = if has_load_addresses && !bytes.is_empty() { part.p_paddr } else { part.p_vaddr };
        let zeroed = if address == part.p_vaddr { part.p_memsz.saturating_sub(part.p_filesz) } else { 0 };
        Ok(Segment { address: address as u32, bytes, zeroed: zeroed as u32 })
    };
    let segments = loaded().map(segment).collect::<Result<_, &str>>()?;
    Ok(Linked { computer, executable: Executable { entry: elf.entry as u32, segments }, symbols: symbols(&elf) })
}

fn symbols(elf: &Elf) -> Symbols {
    let defined = elf.syms.iter().filter(|symbol| symbol.st_shndx != section_header::SHN_UNDEF as usize);
    let named = defined.filter(|symbol| symbol.st_type() <= sym::STT_FUNC).filter_map(|symbol| {
        let name = elf.strtab.get_at(symbol.st_name).filter(|name| (1..=MAX_NAME_BYTES).contains(&name.len()))?;
        let name = format!("{:#}", rustc_demangle::demangle(name));
        let is_data = symbol.st_type() == sym::STT_OBJECT;
        Some(Symbol { name, address: symbol.st_value as u32, size: symbol.st_size as u32, is_data })
    });
    Symbols::new(named)
}
