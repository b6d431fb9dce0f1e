//! 68000 instructions as text, in Motorola's syntax. The `m68k` crate's own reads only an instruction's first word.

use petri_machine::Disassembly;

use crate::cpu::ADDRESS_MASK;

/// Sets of addressing modes. Bits 0 to 6 are the modes with a register; `abs.w`, `abs.l`, the two relative to the
/// program counter, and immediates follow.
const ANY: u16 = 0xFFF;
const DATA: u16 = 0xFFD;
const ALTERABLE: u16 = 0x1FF;
const DATA_ALTERABLE: u16 = 0x1FD;
const MEMORY_ALTERABLE: u16 = 0x1FC;
const CONTROL: u16 = 0x7E4;
const NONE: u16 = 0;

/// Mask, bits, the modes allowed in the low six bits, and a template. The first that fits counts.
///
/// | in a template | stands for |
/// |---|---|
/// | `B` `W` `L` | nothing, but sets the size |
/// | `S` `Z` `Y` | the size suffix in bits 7 and 6, in bit 6, in bit 8 |
/// | `E` `F` | the operand in the low six bits, a move's destination |
/// | `X` `R` | the register number in bits 11 to 9, in bits 2 to 0 |
/// | `I` `O` `M` | an immediate of the size, an offset word, a register list |
/// | `Q` `K` `V` | a quick count, `moveq`'s value, a trap's number |
/// | `C` `J` `T` | a condition, a branch's target, a target that is always a word |
/// | `H` `G` | a shift's name in a register, in memory |
#[rustfmt::skip]
const FORMS: &[(u16, u16, u16, &str)] = &[
    (0xFFFF, 0x003C, NONE, "Bori I,ccr"), (0xFFFF, 0x007C, NONE, "Wori I,sr"),
    (0xFFFF, 0x023C, NONE, "Bandi I,ccr"), (0xFFFF, 0x027C, NONE, "Wandi I,sr"),
    (0xFFFF, 0x0A3C, NONE, "Beori I,ccr"), (0xFFFF, 0x0A7C, NONE, "Weori I,sr"),
    (0xFF00, 0x0000, DATA_ALTERABLE, "oriS I,E"), (0xFF00, 0x0200, DATA_ALTERABLE, "andiS I,E"),
    (0xFF00, 0x0400, DATA_ALTERABLE, "subiS I,E"), (0xFF00, 0x0600, DATA_ALTERABLE, "addiS I,E"),
    (0xFF00, 0x0A00, DATA_ALTERABLE, "eoriS I,E"), (0xFF00, 0x0C00, DATA_ALTERABLE, "cmpiS I,E"),
    (0xF1B8, 0x0108, NONE, "movepZ O(aR),dX"), (0xF1B8, 0x0188, NONE, "movepZ dX,O(aR)"),
    (0xFFC0, 0x0800, DATA & 0x7FF, "Bbtst I,E"), (0xFFC0, 0x0840, DATA_ALTERABLE, "Bbchg I,E"),
    (0xFFC0, 0x0880, DATA_ALTERABLE, "Bbclr I,E"), (0xFFC0, 0x08C0, DATA_ALTERABLE, "Bbset I,E"),
    (0xF1C0, 0x0100, DATA, "Bbtst dX,E"), (0xF1C0, 0x0140, DATA_ALTERABLE, "bchg dX,E"),
    (0xF1C0, 0x0180, DATA_ALTERABLE, "bclr dX,E"), (0xF1C0, 0x01C0, DATA_ALTERABLE, "bset dX,E"),
    (0xF1C0, 0x2040, ANY, "Lmovea.l E,aX"), (0xF1C0, 0x3040, ANY, "Wmovea.w E,aX"),
    (0xF000, 0x1000, DATA, "Bmove.b E,F"), (0xF000, 0x2000, ANY, "Lmove.l E,F"), (0xF000, 0x3000, ANY, "Wmove.w E,F"),
    (0xFFC0, 0x40C0, DATA_ALTERABLE, "move.w sr,E"), (0xFFC0, 0x44C0, DATA, "Wmove.w E,ccr"),
    (0xFFC0, 0x46C0, DATA, "Wmove.w E,sr"),
    (0xFF00, 0x4000, DATA_ALTERABLE, "negxS E"), (0xFF00, 0x4200, DATA_ALTERABLE, "clrS E"),
    (0xFF00, 0x4400, DATA_ALTERABLE, "negS E"), (0xFF00, 0x4600, DATA_ALTERABLE, "notS E"),
    (0xFFB8, 0x4880, NONE, "extZ dR"), (0xFFF8, 0x4840, NONE, "swap dR"),
    (0xFFC0, 0x4800, DATA_ALTERABLE, "nbcd E"), (0xFFC0, 0x4840, CONTROL, "pea E"),
    (0xFFFF, 0x4AFC, NONE, "illegal"), (0xFFC0, 0x4AC0, DATA_ALTERABLE, "tas E"),
    (0xFF00, 0x4A00, DATA_ALTERABLE, "tstS E"),
    (0xFFF0, 0x4E40, NONE, "trap #V"), (0xFFF8, 0x4E50, NONE, "link aR,#O"), (0xFFF8, 0x4E58, NONE, "unlk aR"),
    (0xFFF8, 0x4E60, NONE, "move.l aR,usp"), (0xFFF8, 0x4E68, NONE, "move.l usp,aR"),
    (0xFFFF, 0x4E70, NONE, "reset"), (0xFFFF, 0x4E71, NONE, "nop"), (0xFFFF, 0x4E72, NONE, "Wstop I"),
    (0xFFFF, 0x4E73, NONE, "rte"), (0xFFFF, 0x4E75, NONE, "rts"), (0xFFFF, 0x4E76, NONE, "trapv"),
    (0xFFFF, 0x4E77, NONE, "rtr"), (0xFFC0, 0x4E80, CONTROL, "jsr E"), (0xFFC0, 0x4EC0, CONTROL, "jmp E"),
    (0xFF80, 0x4880, 0x1F4, "movemZ M,E"), (0xFF80, 0x4C80, CONTROL | 8, "movemZ E,M"),
    (0xF1C0, 0x41C0, CONTROL, "lea E,aX"), (0xF1C0, 0x4180, DATA, "Wchk.w E,dX"),
    (0xF0F8, 0x50C8, NONE, "dbC dR,T"), (0xF0C0, 0x50C0, DATA_ALTERABLE, "sC E"),
    (0xF100, 0x5000, ALTERABLE, "addqS #Q,E"), (0xF100, 0x5100, ALTERABLE, "subqS #Q,E"),
    (0xFF00, 0x6000, NONE, "braJ"), (0xFF00, 0x6100, NONE, "bsrJ"), (0xF000, 0x6000, NONE, "bCJ"),
    (0xF100, 0x7000, NONE, "moveq #K,dX"),
    (0xF1C0, 0x80C0, DATA, "Wdivu.w E,dX"), (0xF1C0, 0x81C0, DATA, "Wdivs.w E,dX"),
    (0xF1F8, 0x8100, NONE, "sbcd dR,dX"), (0xF1F8, 0x8108, NONE, "sbcd -(aR),-(aX)"),
    (0xF100, 0x8000, DATA, "orS E,dX"), (0xF100, 0x8100, MEMORY_ALTERABLE, "orS dX,E"),
    (0xF0C0, 0x90C0, ANY, "subaY E,aX"), (0xF138, 0x9100, NONE, "subxS dR,dX"),
    (0xF138, 0x9108, NONE, "subxS -(aR),-(aX)"),
    (0xF100, 0x9000, ANY, "subS E,dX"), (0xF100, 0x9100, MEMORY_ALTERABLE, "subS dX,E"),
    (0xF0C0, 0xB0C0, ANY, "cmpaY E,aX"), (0xF138, 0xB108, NONE, "cmpmS (aR)+,(aX)+"),
    (0xF100, 0xB000, ANY, "cmpS E,dX"), (0xF100, 0xB100, DATA_ALTERABLE, "eorS dX,E"),
    (0xF1C0, 0xC0C0, DATA, "Wmulu.w E,dX"), (0xF1C0, 0xC1C0, DATA, "Wmuls.w E,dX"),
    (0xF1F8, 0xC100, NONE, "abcd dR,dX"), (0xF1F8, 0xC108, NONE, "abcd -(aR),-(aX)"),
    (0xF1F8, 0xC140, NONE, "exg dX,dR"), (0xF1F8, 0xC148, NONE, "exg aX,aR"), (0xF1F8, 0xC188, NONE, "exg dX,aR"),
    (0xF100, 0xC000, DATA, "andS E,dX"), (0xF100, 0xC100, MEMORY_ALTERABLE, "andS dX,E"),
    (0xF0C0, 0xD0C0, ANY, "addaY E,aX"), (0xF138, 0xD100, NONE, "addxS dR,dX"),
    (0xF138, 0xD108, NONE, "addxS -(aR),-(aX)"),
    (0xF100, 0xD000, ANY, "addS E,dX"), (0xF100, 0xD100, MEMORY_ALTERABLE, "addS dX,E"),
    (0xF8C0, 0xE0C0, MEMORY_ALTERABLE, "G.w E"), (0xF020, 0xE000, NONE, "HS #Q,dR"), (0xF020, 0xE020, NONE, "HS dX,dR"),
];

const CONDITIONS: [&str; 16] =
    ["t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"];
const SHIFTS: [&str; 8] = ["asr", "asl", "lsr", "lsl", "roxr", "roxl", "ror", "rol"];

/// The instruction at the start of `bytes`, which lie at `address`. What is no instruction shows as data.
pub fn disassemble(bytes: &[u8], address: u32) -> Disassembly {
    let Some(&[high, low]) = bytes.first_chunk() else {
        let text = bytes.first().map_or("?".into(), |byte| format!(".byte ${byte:02X}"));
        return Disassembly { text, length: 1, target: None };
    };
    let opcode = u16::from_be_bytes([high, low]);
    let mut forms = FORMS.iter().filter(|&&(mask, bits, ..)| opcode & mask == bits);
    let decoded = forms.find_map(|&(_, _, modes, template)| {
        Decoder { bytes, address, opcode, length: 2, size: 2, target: None }.expand(template, modes)
    });
    decoded.unwrap_or(Disassembly { text: format!(".word ${opcode:04X}"), length: 2, target: None })
}

struct Decoder<'a> {
    bytes: &'a [u8],
    address: u32,
    opcode: u16,
    length: u32,
    /// The operand size in bytes.
    size: u8,
    target: Option<u32>,
}

impl Decoder<'_> {
    fn expand(mut self, template: &str, modes: u16) -> Option<Disassembly> {
        let opcode = self.opcode;
        let field = |shift: u16, bits: u16| usize::from(opcode >> shift & ((1 << bits) - 1));
        // A register list comes straight after the opcode, wherever it is written.
        let list = if template.contains('M') { self.word()? } else { 0 };
        let mut text = String::new();
        for symbol in template.chars() {
            text += &match symbol {
                'B' | 'W' | 'L' => {
                    self.size = 1 << "BWL".find(symbol)?;
                    String::new()
                }
                'S' => self.suffix(field(6, 2))?,
                'Z' => self.suffix(1 + field(6, 1))?,
                'Y' => self.suffix(1 + field(8, 1))?,
                'E' => self.operand(field(3, 3), field(0, 3), modes)?,
                'F' => self.operand(field(6, 3), field(9, 3), DATA_ALTERABLE)?,
                'X' => field(9, 3).to_string(),
                'R' => field(0, 3).to_string(),
                'I' => self.immediate()?,
                'O' => (self.word()? as i16).to_string(),
                'M' => register_list(if field(3, 3) == 4 { list.reverse_bits() } else { list }),
                'Q' => ((field(9, 3) + 7) % 8 + 1).to_string(),
                'K' => (opcode as i8).to_string(),
                'V' => field(0, 4).to_string(),
                'C' => CONDITIONS[field(8, 4)].into(),
                'J' if opcode as u8 != 0 => format!(".s {}", self.relative(2, (opcode as i8).into())),
                'J' => format!(".w {}", self.relative_word()?),
                'T' => self.relative_word()?,
                'H' => SHIFTS[field(3, 2) * 2 + field(8, 1)].into(),
                'G' => SHIFTS[field(8, 3)].into(),
                _ => symbol.into(),
            };
        }
        Some(Disassembly { text, length: self.length, target: self.target })
    }

    fn word(&mut self) -> Option<u16> {
        let word = self.bytes.get(self.length as usize..)?.first_chunk()?;
        self.length += 2;
        Some(u16::from_be_bytes(*word))
    }

    fn long(&mut self) -> Option<u32> {
        Some(u32::from(self.word()?) << 16 | u32::from(self.word()?))
    }

    fn suffix(&mut self, size: usize) -> Option<String> {
        self.size = 1 << size;
        [".b", ".w", ".l"].get(size).map(|&suffix| suffix.into())
    }

    fn immediate(&mut self) -> Option<String> {
        let value = if self.size == 4 { self.long()? } else { u32::from(self.word()?) & ((1 << (8 * self.size)) - 1) };
        Some(if value < 10 { format!("#{value}") } else { format!("#${value:X}") })
    }

    fn absolute(&mut self, address: u32) -> String {
        self.target = Some(address & ADDRESS_MASK);
        format!("${address:06X}")
    }

    fn relative(&mut self, from: u32, offset: i32) -> String {
        self.absolute(self.address.wrapping_add(from).wrapping_add_signed(offset))
    }

    fn relative_word(&mut self) -> Option<String> {
        let (from, offset) = (self.length, self.word()? as i16);
        Some(self.relative(from, offset.into()))
    }

    fn operand(&mut self, mode: usize, register: usize, modes: u16) -> Option<String> {
        let mode = if mode == 7 { 7 + register } else { mode };
        if modes >> mode & 1 == 0 || mode == 1 && self.size == 1 {
            return None;
        }
        let index = |word: u16| format!("{}.{}", register_name(word >> 12), if word & 0x800 == 0 { 'w' } else { 'l' });
        Some(match mode {
            0 => format!("d{register}"),
            1 => format!("a{register}"),
            2 => format!("(a{register})"),
            3 => format!("(a{register})+"),
            4 => format!("-(a{register})"),
            5 => format!("{}(a{register})", self.word()? as i16),
            6 => self.word().map(|word| format!("{}(a{register},{})", word as i8, index(word)))?,
            7 => self.word().map(|word| self.absolute(word as i16 as u32) + ".w")?,
            8 => self.long().map(|address| self.absolute(address))?,
            9 => self.relative_word()? + "(pc)",
            10 => {
                let (from, word) = (self.length, self.word()?);
                format!("{}(pc,{})", self.relative(from, (word as i8).into()), index(word))
            }
            _ => self.immediate()?,
        })
    }
}

fn register_name(number: u16) -> String {
    format!("{}{}", if number < 8 { 'd' } else { 'a' }, number % 8)
}

fn register_list(list: u16) -> String {
    let registers: Vec<u16> = (0..16).filter(|number| list >> number & 1 != 0).collect();
    let runs = registers.chunk_by(|&a, &b| a + 1 == b && b != 8).map(|run| match *run {
        [first, .., last] => format!("{}-{}", register_name(first), register_name(last)),
        _ => register_name(run[0]),
    });
    if list == 0 { "#0".into() } else { runs.collect::<Vec<_>>().join("/") }
}
