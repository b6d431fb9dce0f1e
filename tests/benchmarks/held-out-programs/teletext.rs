//! A teletext decoder: the interrupt picks one page out of noisy packets, and the program colours its rows.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");
include!("../common/random.rs");

use petri_guest::Shared;

const COLUMNS: usize = 40;
const ROWS: usize = 8;
const WANTED_PAGE: u8 = 2;
/// Any two of these differ in four bits, so one wrong bit can be put right.
const HAMMING: [u8; 16] =
    [0x15, 0x02, 0x49, 0x5e, 0x64, 0x73, 0x38, 0x2f, 0xd0, 0xc7, 0x8c, 0x9b, 0xa1, 0xb6, 0xfd, 0xea];
const LINES: [&[u8]; 8] = [
    b"\x04\x1d\x03WEATHER\x07 Tonight and tomorrow  \x1c",
    b"\x12\x1e\x7c\x7f\x13\x2f\x7f\x11\x73\x35\x1f\x16\x1a\x7f\x6b\x23\x19\x7f\x70 NORTH",
    b"\x06Rain will clear from the west by noon",
    b"\x01\x08GALE WARNING\x09\x07for all sea areas",
    b"\x02Leeds\x07 12\x02 York\x07 11\x02 Hull\x07  9",
    b"\x03What falls but is not hurt?\x18 Snow",
    b"\x17\x2c\x2c\x2c\x2c\x2c\x2c\x2c\x2c\x14\x1d\x17\x78\x7e\x7f\x7d\x74\x1c\x05Outlook",
    b"\x01News \x02Sport \x03Travel \x06Index",
];

#[derive(Clone, Copy)]
struct Packet {
    row: u8,
    /// A header, which is row zero, has the page's number here.
    page: u8,
    text: [u8; COLUMNS],
}

#[derive(Clone, Copy)]
struct Reception {
    capturing: bool,
    changed_rows: u8,
    errors: u8,
}

static AERIAL: Shared<Packet> = Shared::new(Packet { row: 0, page: 0, text: [0; COLUMNS] });
static RECEPTION: Shared<Reception> = Shared::new(Reception { capturing: false, changed_rows: 0, errors: 0 });
static PAGE: [[Shared<u8>; COLUMNS]; ROWS] = [const { [const { Shared::new(b' ') }; COLUMNS] }; ROWS];

fn has_odd_parity(byte: u8) -> bool {
    byte.count_ones() % 2 == 1
}

fn decode_hamming(byte: u8) -> Option<u8> {
    let nearly = |code: &u8| {
        let wrong = code ^ byte;
        wrong & wrong.wrapping_sub(1) == 0
    };
    HAMMING.iter().position(nearly).map(|value| value as u8)
}

impl Reception {
    fn accept(&mut self, packet: &Packet) -> Option<()> {
        let row = decode_hamming(packet.row)?;
        if row == 0 {
            let page = decode_hamming(packet.page);
            self.capturing = page == Some(WANTED_PAGE);
            page?;
        }
        if !self.capturing {
            return Some(());
        }
        for (stored, &byte) in PAGE.get(usize::from(row))?.iter().zip(&packet.text) {
            // A damaged letter keeps what an earlier showing of the page gave.
            if !has_odd_parity(byte) {
                self.errors = self.errors.wrapping_add(1);
            } else if stored.get() != byte & 0x7f {
                stored.set(byte & 0x7f);
                self.changed_rows |= 1 << row;
            }
        }
        Some(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let mut reception = RECEPTION.get();
    if reception.accept(&AERIAL.get()).is_none() {
        reception.errors = reception.errors.wrapping_add(1);
    }
    RECEPTION.set(reception);
}

fn broadcast(page: u8, row: u8, showing: u8, random: &mut Random) -> Packet {
    let mut packet = Packet { row: HAMMING[usize::from(row)], page: HAMMING[usize::from(page)], text: [b' '; COLUMNS] };
    let line = LINES[usize::from(page + row + showing / 2) % LINES.len()];
    for (byte, &letter) in packet.text.iter_mut().zip(line) {
        *byte = if has_odd_parity(letter) { letter } else { letter | 0x80 };
    }
    for _ in 0..2 {
        let bit = 1 << (random.next() / 32);
        match random.next() / 4 {
            place @ 0..40 => packet.text[usize::from(place)] ^= bit,
            40..52 => packet.row ^= bit,
            _ => packet.page ^= bit,
        }
    }
    packet
}

#[derive(Clone, Copy, Default)]
struct Cell {
    glyph: u8,
    colours: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Text,
    Mosaic,
}

struct Pen {
    ink: u8,
    paper: u8,
    mode: Mode,
    separated: bool,
    flashing: bool,
    concealed: bool,
    holding: bool,
    last_mosaic: Option<u8>,
}

impl Pen {
    const START: Self = Self {
        ink: 7,
        paper: 0,
        mode: Mode::Text,
        separated: false,
        flashing: false,
        concealed: false,
        holding: false,
        last_mosaic: None,
    };

    fn obey(&mut self, code: u8) {
        match code {
            0x01..=0x07 => (self.ink, self.mode, self.concealed, self.last_mosaic) = (code, Mode::Text, false, None),
            0x11..=0x17 => (self.ink, self.mode, self.concealed) = (code & 7, Mode::Mosaic, false),
            0x08 | 0x09 => self.flashing = code == 0x08,
            0x18 => self.concealed = true,
            0x19 | 0x1a => self.separated = code == 0x1a,
            0x1c => self.paper = 0,
            0x1d => self.paper = self.ink,
            0x1e | 0x1f => self.holding = code == 0x1e,
            _ => {}
        }
    }

    fn cell(&mut self, code: u8, flash_off: bool) -> Cell {
        let glyph = if code < b' ' {
            self.obey(code);
            self.last_mosaic.filter(|_| self.holding).unwrap_or(b' ')
        } else if self.mode == Mode::Mosaic && code & 0x20 != 0 {
            // The font has the 64 joined mosaics from 128, and then the separated ones.
            let blocks = (code & 0x1f) | ((code & 0x40) >> 1);
            *self.last_mosaic.insert(blocks | if self.separated { 0xc0 } else { 0x80 })
        } else {
            code
        };
        let hidden = self.concealed || (self.flashing && flash_off);
        Cell { glyph: if hidden { b' ' } else { glyph }, colours: (self.ink << 4) | self.paper }
    }
}

struct Display {
    cells: [[Cell; COLUMNS]; ROWS],
    flashing_rows: u8,
    flash_off: bool,
}

impl Display {
    fn redraw(&mut self, rows: u8, digest: &mut Digest) {
        for (row, (cells, codes)) in self.cells.iter_mut().zip(&PAGE).enumerate() {
            let bit = 1 << row;
            if rows & bit == 0 {
                continue;
            }
            let mut pen = Pen::START;
            self.flashing_rows &= !bit;
            for (cell, code) in cells.iter_mut().zip(codes) {
                *cell = pen.cell(code.get(), self.flash_off);
                if pen.flashing {
                    self.flashing_rows |= bit;
                }
            }
            cells.iter().for_each(|cell| digest.add(cell.glyph ^ cell.colours));
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let mut display = Display { cells: [[Cell::default(); COLUMNS]; ROWS], flashing_rows: 0, flash_off: false };
    install_handler();
    for showing in 0..6 {
        for page in 0..3 {
            for row in 0..ROWS as u8 {
                AERIAL.set(broadcast(page, row, showing, &mut random));
                raise_interrupt();
            }
            let reception = RECEPTION.get();
            RECEPTION.set(Reception { changed_rows: 0, ..reception });
            display.flash_off = !display.flash_off;
            display.redraw(reception.changed_rows | display.flashing_rows, &mut digest);
        }
    }
    digest.add(RECEPTION.get().errors);
    digest.value()
}
