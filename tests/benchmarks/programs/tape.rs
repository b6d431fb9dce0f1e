//! A tape loader: the interrupt turns pulses into bytes, and the program corrects them and gathers the blocks.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");
include!("../common/random.rs");

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use petri_guest::Shared;

const BLOCKS: usize = 5;
const BLOCK_SIZE: usize = 12;
/// A block's number, its bytes and their check.
const RECORD_SIZE: usize = BLOCK_SIZE + 2;
const LEADER: u8 = 0x02;
const SYNC: u8 = 0x09;
/// Any two differ in four bits, so that one wrong bit can be put right and two are noticed.
const CODES: [u8; 16] =
    [0x00, 0x1e, 0x2d, 0x33, 0x4b, 0x55, 0x66, 0x78, 0x87, 0x99, 0xaa, 0xb4, 0xcc, 0xd2, 0xe1, 0xff];

#[derive(Clone, Copy)]
enum Phase {
    Searching,
    Leader,
    Record { left: u8 },
}

#[derive(Clone, Copy)]
enum Event {
    Start,
    Byte(u8),
}

struct Reader {
    phase: Phase,
    shifter: u8,
    bits: u8,
    /// Eight times the length that parts short pulses from long ones. It follows the motor's speed.
    threshold: u16,
}

impl Reader {
    fn pulse(&mut self, length: u8) -> Option<Event> {
        let is_long = u16::from(length) > self.threshold / 8;
        let middle = if is_long { length - length / 4 } else { length + length / 2 };
        self.threshold = self.threshold - self.threshold / 8 + u16::from(middle);
        self.shifter = self.shifter << 1 | u8::from(is_long);
        self.bits = (self.bits + 1) % 8;
        match (self.phase, self.shifter) {
            (Phase::Searching, LEADER) => (self.phase, self.bits) = (Phase::Leader, 0),
            (Phase::Searching, _) => {}
            _ if self.bits != 0 => {}
            (Phase::Leader, LEADER) => {}
            (Phase::Leader, SYNC) => {
                self.phase = Phase::Record { left: 2 * RECORD_SIZE as u8 };
                return Some(Event::Start);
            }
            (Phase::Leader, _) => self.phase = Phase::Searching,
            (Phase::Record { left }, byte) => {
                self.phase = if left == 1 { Phase::Searching } else { Phase::Record { left: left - 1 } };
                return Some(Event::Byte(byte));
            }
        }
        None
    }
}

/// This stands for the timer that measures each pulse.
static TIMER: AtomicU8 = AtomicU8::new(0);
static EVENT: Shared<Option<Event>> = Shared::new(None);
static mut READER: Reader = Reader { phase: Phase::Searching, shifter: 0, bits: 0, threshold: 60 * 8 };

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let reader = &raw mut READER;
    // SAFETY: only the interrupt uses the reader.
    if let Some(event) = unsafe { (*reader).pulse(TIMER.load(Relaxed)) } {
        EVENT.set(Some(event));
    }
}

fn check(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0x5a, |sum: u8, &byte| sum.rotate_left(1) ^ byte)
}

enum Failure {
    Unreadable = 1,
    Check,
    Number,
}

struct Loader {
    record: [u8; RECORD_SIZE],
    nibbles: usize,
    damaged: bool,
    corrected: u8,
    blocks: [Option<[u8; BLOCK_SIZE]>; BLOCKS],
    log: Digest,
}

impl Loader {
    fn decode(&mut self, code: u8) -> Option<u8> {
        if CODES[usize::from(code >> 4)] == code {
            return Some(code >> 4);
        }
        let nibble = CODES.iter().position(|&known| (known ^ code).is_power_of_two())?;
        self.corrected += 1;
        Some(nibble as u8)
    }

    fn finish(&mut self) -> Result<u8, Failure> {
        let [number, data @ .., sum] = self.record;
        if self.damaged {
            return Err(Failure::Unreadable);
        }
        if check(&self.record[..=BLOCK_SIZE]) != sum {
            return Err(Failure::Check);
        }
        self.blocks.get_mut(usize::from(number)).ok_or(Failure::Number)?.get_or_insert(data);
        Ok(number)
    }

    fn handle(&mut self, event: Event) {
        let Event::Byte(code) = event else {
            (self.nibbles, self.damaged) = (0, false);
            return;
        };
        match self.decode(code) {
            Some(nibble) => {
                let byte = &mut self.record[self.nibbles / 2];
                *byte = *byte << 4 | nibble;
            }
            None => self.damaged = true,
        }
        self.nibbles += 1;
        if self.nibbles == 2 * RECORD_SIZE {
            let note = self.finish().unwrap_or_else(|failure| 0x80 | failure as u8);
            self.log.add(note);
        }
    }
}

/// A worn recorder, whose speed wanders and whose tape has drop-outs.
struct Deck {
    short: u8,
    slowing: bool,
    random: Random,
}

impl Deck {
    fn play_byte(&mut self, byte: u8, loader: &mut Loader) {
        for bit in (0..8).rev() {
            let noise = self.random.next();
            let is_long = (byte >> bit & 1 != 0) != (noise < 3);
            TIMER.store(if is_long { 2 * self.short } else { self.short } + noise % 8 - 4, Relaxed);
            raise_interrupt();
            if let Some(event) = EVENT.update(|_| None) {
                loader.handle(event);
            }
        }
        self.short = if self.slowing { self.short + 1 } else { self.short - 1 };
        if !(33..52).contains(&self.short) {
            self.slowing = !self.slowing;
        }
    }

    fn play_block(&mut self, number: u8, data: &[u8], loader: &mut Loader) {
        let mut record = [number; RECORD_SIZE];
        record[1..=BLOCK_SIZE].copy_from_slice(data);
        record[RECORD_SIZE - 1] = check(&record[..=BLOCK_SIZE]);
        for byte in [LEADER, LEADER, LEADER, SYNC] {
            self.play_byte(byte, loader);
        }
        for nibble in record.into_iter().flat_map(|byte| [byte >> 4, byte & 15]) {
            self.play_byte(CODES[usize::from(nibble)], loader);
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut deck = Deck { short: 40, slowing: true, random: Random(seed) };
    let file: [u8; BLOCKS * BLOCK_SIZE] = core::array::from_fn(|_| deck.random.next());
    let mut loader = Loader {
        record: [0; RECORD_SIZE],
        nibbles: 0,
        damaged: false,
        corrected: 0,
        blocks: [None; BLOCKS],
        log: Digest::new(),
    };
    install_handler();
    // The file is on the tape twice.
    for _ in 0..2 {
        for (number, data) in (0..).zip(file.chunks_exact(BLOCK_SIZE)) {
            deck.play_block(number, data, &mut loader);
        }
    }
    let mut digest = loader.log;
    for block in &loader.blocks {
        match block {
            Some(data) => data.iter().for_each(|&byte| digest.add(byte)),
            None => digest.add(b'?'),
        }
    }
    digest.add(loader.corrected);
    digest.value()
}
