//! What an ELF file's DWARF says of an address: its source, and where its function's return address is.

use addr2line::Context;
use addr2line::gimli::{
    self, BaseAddresses, CfaRule, DebugFrame, EndianSlice, RunTimeEndian, UnwindContext, UnwindSection,
};
use goblin::elf::Elf;

/// Deeper than any compiler inlines. It bounds the work on a damaged file.
const MOST_INLINED: usize = 64;

type Section<'a> = EndianSlice<'a, RunTimeEndian>;

/// A function that is running, and the line that it has reached.
pub struct Call {
    pub function: String,
    pub place: Option<String>,
}

pub struct Dwarf<'a> {
    context: Context<Section<'a>>,
    frames: DebugFrame<Section<'a>>,
}

impl<'a> Dwarf<'a> {
    /// `None` if the file has no line table.
    pub fn of(file: &'a [u8]) -> Option<Self> {
        let elf = Elf::parse(file).ok()?;
        let endian = if elf.little_endian { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let bytes = |name: &str| {
            let header = elf.section_headers.iter().find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(name))?;
            file.get(header.file_range()?)
        };
        bytes(".debug_line")?;
        let section = |name: &str| EndianSlice::new(bytes(name).unwrap_or_default(), endian);
        let dwarf = gimli::Dwarf::load(|id| Ok::<_, ()>(section(id.name()))).ok()?;
        let mut frames = DebugFrame::from(section(".debug_frame"));
        frames.set_address_size(4);
        Some(Self { context: Context::from_dwarf(dwarf).ok()?, frames })
    }

    /// The function at an address, and those that it is inlined into.
    pub fn calls_at(&self, address: u32) -> Vec<Call> {
        let Ok(mut frames) = self.context.find_frames(address.into()).skip_all_loads() else { return Vec::new() };
        let calls = std::iter::from_fn(|| frames.next().ok()?).take(MOST_INLINED).filter_map(|frame| {
            let function = format!("{:#}", rustc_demangle::demangle(&frame.function?.raw_name().ok()?));
            Some(Call { function, place: frame.location.and_then(|it| Some(format!("{}:{}", it.file?, it.line?))) })
        });
        calls.collect()
    }

    /// From the stack pointer at an address to the end of the return address, if the function keeps no frame pointer.
    pub fn frame_bytes(&self, address: u32, stack_register: u16) -> Option<u32> {
        let (bases, mut context) = (BaseAddresses::default(), UnwindContext::new());
        let row =
            self.frames.unwind_info_for_address(&bases, &mut context, address.into(), DebugFrame::cie_from_offset);
        match *row.ok()?.cfa() {
            CfaRule::RegisterAndOffset { register, offset } if register.0 == stack_register => offset.try_into().ok(),
            _ => None,
        }
    }
}
