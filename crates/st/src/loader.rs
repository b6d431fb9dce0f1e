//! Puts a program into memory as GEMDOS does.

use petri_machine::{Executable, Segment};

use crate::error::LoadError;

/// A program owns the memory from its basepage to the screen.
pub const BASEPAGE: u32 = 0x1_0000;
const TEXT: u32 = BASEPAGE + 0x100;
const MEMORY_TOP: u32 = 0xF_8000;
/// The least that is left for the first stack.
const STACK_BYTES: u32 = 256;
/// The basepage ends with the command line's length and its text. The environment, which is empty, is inside it too.
const COMMAND_LINE: u32 = BASEPAGE + 0x80;
const ENVIRONMENT: u32 = BASEPAGE + 0x78;
const COMMAND_LINE_LIMIT: usize = 124;

const MAGIC: [u8; 2] = [0x60, 0x1A];
const HEADER_BYTES: usize = 28;
/// Where the header has the lengths of the text, the data, the BSS and the symbol table.
const LENGTHS: [usize; 4] = [2, 6, 10, 14];
/// Its last word is 0 if a relocation table follows.
const ABSOLUTE_FLAG: usize = 26;
/// In the relocation table, this moves on without changing anything.
const LONG_STEP: u8 = 1;
const LONG_STEP_BYTES: usize = 254;

/// Whether a file starts like a GEMDOS program.
pub fn is_program(file: &[u8]) -> bool {
    file.starts_with(&MAGIC)
}

/// The code of a GEMDOS program, as it is when loaded.
pub fn text_of(file: &[u8]) -> Result<Segment, LoadError> {
    Ok(parse(file)?.segments.swap_remove(0))
}

/// Relocates a GEMDOS program. Its segments are the text, then the data with the BSS.
pub fn parse(file: &[u8]) -> Result<Executable, LoadError> {
    if !is_program(file) {
        return Err(LoadError::NotAProgram);
    }
    let up_to = |part, end: u64| {
        let bytes = usize::try_from(end).ok().and_then(|end| file.get(..end));
        bytes.ok_or(LoadError::Truncated { part, end, length: file.len() })
    };
    let header = up_to("header", HEADER_BYTES as u64)?;
    let [text, data, bss, symbols] = LENGTHS.map(|at| u64::from(long(header, at)));
    up_to("text segment", HEADER_BYTES as u64 + text)?;
    let mut bytes = up_to("data segment", HEADER_BYTES as u64 + text + data)?[HEADER_BYTES..].to_vec();
    let free = MEMORY_TOP - STACK_BYTES - TEXT;
    if text + data + bss > free.into() {
        return Err(LoadError::TooLarge { needed: text + data + bss, free });
    }
    if text == 0 {
        return Err(LoadError::NoCode);
    }
    let table = up_to("symbol table", HEADER_BYTES as u64 + text + data + symbols)?.len();
    if header[ABSOLUTE_FLAG..] == [0, 0] {
        up_to("relocation table", table as u64 + 4)?;
        relocate(&mut bytes, file, table)?;
    }
    let data = Segment { address: TEXT + text as u32, bytes: bytes.split_off(text as usize), zeroed: bss as u32 };
    Ok(Executable { entry: TEXT, segments: vec![Segment { address: TEXT, bytes, zeroed: 0 }, data] })
}

fn relocate(image: &mut [u8], file: &[u8], table: usize) -> Result<(), LoadError> {
    let mut offset = long(file, table) as usize;
    if offset == 0 {
        return Ok(());
    }
    let mut fix = |offset: usize, place| {
        let target =
            image.get_mut(offset..).and_then(|rest| rest.first_chunk_mut()).filter(|_| offset.is_multiple_of(2));
        let target = target.ok_or(LoadError::BadRelocation { place, offset })?;
        *target = u32::from_be_bytes(*target).wrapping_add(TEXT).to_be_bytes();
        Ok(())
    };
    fix(offset, table)?;
    for (place, &step) in file.iter().enumerate().skip(table + 4) {
        match step {
            0 => return Ok(()),
            LONG_STEP => offset = offset.saturating_add(LONG_STEP_BYTES),
            _ => {
                offset = offset.saturating_add(step.into());
                fix(offset, place)?;
            }
        }
    }
    Err(LoadError::Truncated { part: "relocation table", end: file.len() as u64 + 1, length: file.len() })
}

/// Copies a program into cleared RAM, with its basepage. Its entry point waits on top of its stack.
pub fn install(ram: &mut [u8], program: &Executable, command_line: &str) -> Result<(), LoadError> {
    if command_line.len() > COMMAND_LINE_LIMIT {
        return Err(LoadError::LongCommandLine { length: command_line.len(), limit: COMMAND_LINE_LIMIT });
    }
    let mut store = |address: u32, bytes: &[u8]| ram[address as usize..][..bytes.len()].copy_from_slice(bytes);
    let (mut text_end, mut data_end, mut end) = (TEXT, TEXT, TEXT);
    for &Segment { address, ref bytes, zeroed } in &program.segments {
        let length = bytes.len() as u64 + u64::from(zeroed);
        if address < TEXT || u64::from(address) + length > (MEMORY_TOP - STACK_BYTES).into() {
            return Err(LoadError::Misplaced { address, start: TEXT, end: MEMORY_TOP });
        }
        store(address, bytes);
        let filled = address..address + bytes.len() as u32;
        if filled.contains(&program.entry) {
            text_end = filled.end;
        }
        (data_end, end) = (data_end.max(filled.end), end.max(filled.end + zeroed));
    }
    if text_end == TEXT || program.entry & 1 != 0 {
        return Err(LoadError::BadEntry(program.entry));
    }
    let segments = [TEXT, text_end - TEXT, text_end, data_end - text_end, data_end, end - data_end];
    let (transfer_address, parent, reserved) = (COMMAND_LINE, 0, 0);
    let basepage =
        [&[BASEPAGE, MEMORY_TOP][..], &segments, &[transfer_address, parent, reserved, ENVIRONMENT]].concat();
    store(BASEPAGE, &basepage.into_iter().flat_map(u32::to_be_bytes).collect::<Vec<_>>());
    store(COMMAND_LINE, &[&[command_line.len() as u8], command_line.as_bytes()].concat());
    let return_address = 0;
    let stack = [program.entry, return_address, BASEPAGE].map(u32::to_be_bytes);
    store(MEMORY_TOP - size_of_val(&stack) as u32, stack.as_flattened());
    Ok(())
}

fn long(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}
