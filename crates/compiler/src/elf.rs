//! Writes a linked program as a 32-bit ELF executable with one segment and a symbol table.

use crate::Target;
use crate::program::Image;

const HEADER_SIZE: u32 = 52;
const SEGMENT_HEADER_SIZE: u32 = 32;
const SECTION_HEADER_SIZE: u32 = 40;
const SYMBOL_SIZE: u32 = 16;
const MACHINE_68K: u32 = 4;
/// The number that llvm-mos uses.
const MACHINE_MOS: u32 = 6502;
const GLOBAL: u32 = 0x10;
const OBJECT: u32 = 1;
const FUNCTION: u32 = 2;
const SECTION_NAMES: &[u8] = b"\0.text\0.symtab\0.strtab\0";

struct Writer {
    bytes: Vec<u8>,
    big_endian: bool,
}

impl Writer {
    fn put(&mut self, width: usize, fields: &[u32]) {
        for field in fields {
            match self.big_endian {
                true => self.bytes.extend(&field.to_be_bytes()[4 - width..]),
                false => self.bytes.extend(&field.to_le_bytes()[..width]),
            }
        }
    }
}

pub fn write(image: &Image, target: Target) -> Vec<u8> {
    let big_endian = target.is_big_endian();
    let mut names = SECTION_NAMES.to_vec();
    let mut symbols = Writer { bytes: vec![0; SYMBOL_SIZE as usize], big_endian };
    for item in &image.items {
        symbols.put(4, &[names.len() as u32, item.address, item.size]);
        symbols.put(1, &[GLOBAL | if item.is_code { FUNCTION } else { OBJECT }, 0]);
        symbols.put(2, &[1]);
        names.extend(item.name.bytes().chain([0]));
    }
    let (length, symbols_size) = (image.memory.len() as u32, symbols.bytes.len() as u32);
    let sections = HEADER_SIZE + SEGMENT_HEADER_SIZE;
    let symbols_at = sections + 4 * SECTION_HEADER_SIZE;
    let memory_at = symbols_at + symbols_size;

    let mut file = Writer { bytes: b"\x7fELF".to_vec(), big_endian };
    file.put(1, &[1, 1 + u32::from(big_endian), 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    file.put(2, &[2, if target == Target::St { MACHINE_68K } else { MACHINE_MOS }]);
    file.put(4, &[1, image.entry, HEADER_SIZE, sections, 0]);
    file.put(2, &[HEADER_SIZE, SEGMENT_HEADER_SIZE, 1, SECTION_HEADER_SIZE, 4, 3]);
    // Type, offset, virtual and physical address, sizes in the file and in memory, permissions, alignment.
    file.put(4, &[1, memory_at, image.origin, image.origin, length, length + image.zeroed, 7, 1]);
    // Name, type, flags, address, offset, size, link, info, alignment, size of an entry.
    file.put(4, &[0; 10]);
    file.put(4, &[1, 1, 7, image.origin, memory_at, length, 0, 0, 1, 0]);
    file.put(4, &[7, 2, 0, 0, symbols_at, symbols_size, 3, 1, 4, SYMBOL_SIZE]);
    file.put(4, &[15, 3, 0, 0, memory_at + length, names.len() as u32, 0, 0, 1, 0]);
    [file.bytes, symbols.bytes, image.memory.clone(), names].concat()
}
