//! Monochrome video: the shifter, with the parts of the GLUE and the MMU that time and feed it.
//!
//! | address | register |
//! |---|---|
//! | `$FF8201`, `$FF8203` | base address, high and middle byte |
//! | `$FF8205`, `$FF8207`, `$FF8209` | address counter, read only |
//! | `$FF820A` | sync mode |
//! | `$FF8240` to `$FF825E` | colours; bit 0 of the first is 0 for white on black |
//! | `$FF8260` | resolution |
//!
//! The picture is fetched in spans: when memory under the beam or the first colour is about to change, and at the end
//! of the frame. The timing is that of the monochrome monitor, whatever the resolution register says.

use std::fmt;

use petri_machine::{Beam, Frame};

use crate::clock::Cycle;

const WIDTH: usize = 640;
const HEIGHT: usize = 400;
const LINE_BYTES: usize = WIDTH / 8;
const SCREEN_BYTES: usize = LINE_BYTES * HEIGHT;

const LINE_CYCLES: Cycle = 224;
pub const FRAME_CYCLES: Cycle = 501 * LINE_CYCLES;
const FIRST_LINE: Cycle = 34;
const DISPLAY_START: Cycle = 4;
const DISPLAY_END: Cycle = 164;
/// From the start of the frame to the first fetch, as a read of the address counter sees it.
const FETCH_START: Cycle = FIRST_LINE * LINE_CYCLES + 8;
/// From an edge of display enable to the count of the MFP's Timer B.
const TIMER_B_DELAY: Cycle = 24;
const VBL_CYCLE: Cycle = 64;
const RELOAD_CYCLE: Cycle = VBL_CYCLE + 4;
const HBL_CYCLE: Cycle = LINE_CYCLES;

const BASE_HIGH: u32 = 0x01;
const BASE_MIDDLE: u32 = 0x03;
const COUNTER_HIGH: u32 = 0x05;
const COUNTER_MIDDLE: u32 = 0x07;
const COUNTER_LOW: u32 = 0x09;
const SYNC_MODE: u32 = 0x0A;
const COLOURS: u32 = 0x40;
const RESOLUTION: u32 = 0x60;

/// An edge of the display enable signal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl Edge {
    /// When the first of a frame reaches the MFP.
    fn first(self) -> Cycle {
        FIRST_LINE * LINE_CYCLES + TIMER_B_DELAY + if self == Edge::Start { DISPLAY_START } else { DISPLAY_END }
    }

    /// How many have reached the MFP up to a time.
    pub fn count(self, now: Cycle) -> u64 {
        let lines = (now % FRAME_CYCLES + LINE_CYCLES).saturating_sub(self.first()) / LINE_CYCLES;
        now / FRAME_CYCLES * HEIGHT as u64 + lines.min(HEIGHT as u64)
    }

    /// When [`Edge::count`] reaches a number, which is at least 1.
    pub fn time_of(self, count: u64) -> Cycle {
        (count - 1) / HEIGHT as u64 * FRAME_CYCLES + (count - 1) % HEIGHT as u64 * LINE_CYCLES + self.first()
    }
}

/// An interrupt request that the GLUE raises at regular times and holds until it is acknowledged.
pub struct Blank {
    period: Cycle,
    offset: Cycle,
    raised: Cycle,
}

impl Blank {
    fn new(period: Cycle, offset: Cycle) -> Self {
        Self { period, offset, raised: offset }
    }

    /// When the request began, or will.
    pub fn raised(&self) -> Cycle {
        self.raised
    }

    pub fn acknowledge(&mut self, now: Cycle) {
        self.raised = (now + self.period - self.offset) / self.period * self.period + self.offset;
    }
}

pub struct Shifter {
    pub vertical_blank: Blank,
    pub horizontal_blank: Blank,
    base: u32,
    sync_mode: u8,
    colours: [u16; 16],
    resolution: u8,
    frames: u64,
    /// The base address as it was when this frame began.
    origin: u32,
    /// Where the counter stopped in the frame before.
    last_end: u32,
    /// How much of `bits` is from this frame.
    fetched: usize,
    bits: Box<[u8; SCREEN_BYTES]>,
    /// The bits that `frame` shows, so that only lines that change are unpacked.
    shown: Box<[u8; SCREEN_BYTES]>,
    frame: Frame,
}

impl Shifter {
    pub fn new() -> Self {
        Self {
            vertical_blank: Blank::new(FRAME_CYCLES, VBL_CYCLE),
            horizontal_blank: Blank::new(LINE_CYCLES, HBL_CYCLE),
            base: 0,
            sync_mode: 0,
            colours: [0; 16],
            resolution: 0,
            frames: 0,
            origin: 0,
            last_end: 0,
            fetched: 0,
            bits: Box::new([0; SCREEN_BYTES]),
            shown: Box::new([0; SCREEN_BYTES]),
            frame: Frame::new(WIDTH, HEIGHT),
        }
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Complete frames since power-on.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn frame_end(&self) -> Cycle {
        (self.frames + 1) * FRAME_CYCLES
    }

    pub fn beam(now: Cycle) -> Beam {
        Beam { line: (now % FRAME_CYCLES / LINE_CYCLES) as u16, cycle: (now % LINE_CYCLES) as u16 }
    }

    /// Whether the beam may have passed an address since the last [`Shifter::fetch`], which must then precede a write.
    #[inline]
    pub fn may_have_passed(&self, address: u32, now: Cycle) -> bool {
        let offset = address.wrapping_sub(self.origin) as usize;
        // No byte is fetched a whole line sooner than it would be at an even pace.
        let soonest = || self.frames * FRAME_CYCLES + FETCH_START + offset as u64 * LINE_CYCLES / LINE_BYTES as u64;
        offset < SCREEN_BYTES && offset + 1 >= self.fetched && now + LINE_CYCLES >= soonest()
    }

    /// Fetches the picture up to where the beam is.
    #[inline(never)]
    pub fn fetch(&mut self, now: Cycle, ram: &[u8]) {
        let end = self.bytes_fetched(now);
        if end <= self.fetched {
            return;
        }
        let invert = if self.colours[0] & 1 == 0 { 0xFF } else { 0 };
        let source = ram.get(self.origin as usize + self.fetched..).unwrap_or_default();
        let span = &mut self.bits[self.fetched..end];
        let (fitted, missing) = span.split_at_mut(span.len().min(source.len()));
        fitted.iter_mut().zip(source).for_each(|(bits, byte)| *bits = byte ^ invert);
        missing.fill(invert);
        self.fetched = end;
    }

    /// Completes the frame, and reloads the address counter for the next.
    pub fn finish_frame(&mut self, ram: &[u8]) {
        self.fetch(self.frame_end(), ram);
        let lines = self.bits.as_chunks::<LINE_BYTES>().0.iter().zip(self.shown.as_chunks_mut::<LINE_BYTES>().0);
        for ((bits, shown), pixels) in lines.zip(self.frame.pixels.chunks_exact_mut(WIDTH)) {
            if bits != shown {
                *shown = *bits;
                pixels.as_chunks_mut().0.iter_mut().zip(bits).for_each(|(eight, &byte)| *eight = unpack(byte));
            }
        }
        self.frames += 1;
        self.last_end = self.origin + SCREEN_BYTES as u32;
        self.origin = self.base;
        self.fetched = 0;
    }

    /// Reads a byte at an offset from `$FF8200`.
    pub fn read(&self, offset: u32, now: Cycle) -> u8 {
        let counter =
            || if self.is_in_sync(now) { self.last_end } else { self.origin + self.bytes_fetched(now) as u32 };
        match offset {
            BASE_HIGH => (self.base >> 16) as u8,
            BASE_MIDDLE => (self.base >> 8) as u8,
            COUNTER_HIGH => (counter() >> 16) as u8,
            COUNTER_MIDDLE => (counter() >> 8) as u8,
            COUNTER_LOW => counter() as u8,
            SYNC_MODE => self.sync_mode | 0xFC,
            COLOURS..RESOLUTION => self.colours[(offset - COLOURS) as usize / 2].to_be_bytes()[offset as usize & 1],
            RESOLUTION => self.resolution | 0xFC,
            _ => 0xFF,
        }
    }

    /// Writes a byte at an offset from `$FF8200`.
    pub fn write(&mut self, offset: u32, value: u8, now: Cycle, ram: &[u8]) {
        match offset {
            BASE_HIGH => self.base = self.base & 0x00_FF00 | u32::from(value & 0x3F) << 16,
            BASE_MIDDLE => self.base = self.base & 0x3F_0000 | u32::from(value) << 8,
            SYNC_MODE => self.sync_mode = value & 3,
            COLOURS..RESOLUTION => {
                self.fetch(now, ram);
                let colour = &mut self.colours[(offset - COLOURS) as usize / 2];
                let mut bytes = colour.to_be_bytes();
                bytes[offset as usize & 1] = value;
                *colour = u16::from_be_bytes(bytes) & 0x777;
            }
            RESOLUTION => self.resolution = value & 3,
            _ => {}
        }
        if self.is_in_sync(now) {
            self.origin = self.base;
        }
    }

    /// Whether the counter has yet to be loaded for this frame.
    fn is_in_sync(&self, now: Cycle) -> bool {
        now < self.frames * FRAME_CYCLES + RELOAD_CYCLE
    }

    /// A word is fetched every four cycles while the display is enabled.
    fn bytes_fetched(&self, now: Cycle) -> usize {
        let cycles = now.saturating_sub(self.frames * FRAME_CYCLES + FETCH_START);
        let in_line = (cycles % LINE_CYCLES).min(DISPLAY_END - DISPLAY_START) / 4 * 2;
        (cycles / LINE_CYCLES * LINE_BYTES as u64 + in_line).min(SCREEN_BYTES as u64) as usize
    }
}

/// Eight pixels, top bit first. The product holds the byte shifted by every multiple of nine bits.
fn unpack(byte: u8) -> [u8; 8] {
    (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
}

impl fmt::Display for Shifter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { base, origin, resolution, colours, .. } = self;
        write!(f, "base ${base:06X}, showing ${origin:06X}, resolution {resolution}, colour 0 ${:03X}", colours[0])
    }
}
