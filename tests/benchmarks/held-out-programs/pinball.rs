//! A pinball machine's rules: the interrupt scans the switches and strobes the lamps, and the program scores.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");
include!("../common/random.rs");

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const COLUMNS: usize = 4;
const QUEUE: usize = 8;
const LANES: usize = 0;
const TARGETS: usize = 1;
const LOCKS: usize = 2;
const MULTIPLIER: usize = 3;

/// These stand for the wires of the switches and the port of the lamps.
static CONTACTS: [AtomicU8; COLUMNS] = [const { AtomicU8::new(0) }; COLUMNS];
static PORT: AtomicU8 = AtomicU8::new(0);

static LAST: [AtomicU8; COLUMNS] = [const { AtomicU8::new(0) }; COLUMNS];
static STEADY: [AtomicU8; COLUMNS] = [const { AtomicU8::new(0) }; COLUMNS];
static LIT: [AtomicU8; COLUMNS] = [const { AtomicU8::new(0) }; COLUMNS];
static FLASHING: [AtomicU8; COLUMNS] = [const { AtomicU8::new(0) }; COLUMNS];
static CLOSED: [AtomicU8; QUEUE] = [const { AtomicU8::new(0) }; QUEUE];
static HEAD: AtomicU8 = AtomicU8::new(0);
static TICKS: AtomicU8 = AtomicU8::new(0);

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let ticks = TICKS.load(Relaxed).wrapping_add(1);
    TICKS.store(ticks, Relaxed);
    let column = usize::from(ticks) % COLUMNS;
    let dark = if ticks & 16 == 0 { 0 } else { FLASHING[column].load(Relaxed) };
    PORT.store(LIT[column].load(Relaxed) & !dark, Relaxed);
    // Contacts bounce, so a change counts only when two scans agree.
    let (now, last, steady) =
        (CONTACTS[column].load(Relaxed), LAST[column].load(Relaxed), STEADY[column].load(Relaxed));
    LAST[column].store(now, Relaxed);
    STEADY[column].store(now & last | steady & (now | last), Relaxed);
    let mut fresh = now & last & !steady;
    while fresh != 0 {
        let head = HEAD.load(Relaxed);
        CLOSED[usize::from(head) % QUEUE].store(column as u8 * 8 + fresh.trailing_zeros() as u8, Relaxed);
        HEAD.store(head.wrapping_add(1), Relaxed);
        fresh &= fresh - 1;
    }
}

enum Switch {
    Lane(u8),
    Flipper,
    Target(u8),
    Bumper,
    Ramp,
    Saucer,
    Drain,
}

impl Switch {
    fn wired_to(number: u8) -> Option<Self> {
        Some(match number {
            0..4 => Self::Lane(number),
            4..6 => Self::Flipper,
            8..13 => Self::Target(number - 8),
            16..22 => Self::Bumper,
            24..28 => Self::Ramp,
            28..30 => Self::Saucer,
            30 => Self::Drain,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Plain,
    Hurry(u8),
    Multiball(u8),
}

#[derive(Default)]
struct Player {
    score: u32,
    bonus: u8,
    boost: u8,
    lanes: u8,
    targets: u8,
    locks: u8,
}

#[derive(Default)]
struct Table {
    players: [Player; 2],
    up: usize,
    mode: Mode,
    combo: u8,
    combo_time: u8,
}

impl Table {
    fn hit(&mut self, switch: Switch) {
        let player = &mut self.players[self.up];
        let points = match switch {
            Switch::Lane(lane) => {
                player.lanes |= 1 << lane;
                if player.lanes == 0b1111 {
                    (player.lanes, player.boost) = (0, (player.boost + 1).min(5));
                }
                250
            }
            Switch::Flipper => {
                player.lanes = (player.lanes << 1 | player.lanes >> 3) & 0b1111;
                return;
            }
            Switch::Target(target) => {
                player.targets |= 1 << target;
                if player.targets == 0b11111 && self.mode == Mode::Plain {
                    (player.targets, self.mode) = (0, Mode::Hurry(60));
                }
                500
            }
            Switch::Bumper => 110,
            Switch::Ramp => {
                self.combo = if self.combo_time > 0 { (self.combo + 1).min(4) } else { 0 };
                self.combo_time = 20;
                1000 << self.combo
            }
            Switch::Saucer => match self.mode {
                Mode::Plain => {
                    player.locks += 1;
                    if player.locks == 3 {
                        (player.locks, self.mode) = (0, Mode::Multiball(3));
                    }
                    2000
                }
                Mode::Hurry(left) => {
                    self.mode = Mode::Plain;
                    u16::from(left) * 500
                }
                Mode::Multiball(_) => 25000,
            },
            Switch::Drain => return self.drain(),
        };
        player.bonus = player.bonus.saturating_add(1);
        player.score += u32::from(points) * if matches!(self.mode, Mode::Multiball(_)) { 2 } else { 1 };
    }

    fn drain(&mut self) {
        self.mode = match self.mode {
            Mode::Multiball(3) => Mode::Multiball(2),
            Mode::Multiball(_) => Mode::Plain,
            _ => {
                let player = &mut self.players[self.up];
                player.score += u32::from(player.bonus) * 1000 * u32::from(player.boost + 1);
                (player.bonus, player.boost) = (0, 0);
                self.up ^= 1;
                Mode::Plain
            }
        };
    }

    fn tick(&mut self) {
        self.combo_time = self.combo_time.saturating_sub(1);
        if let Mode::Hurry(left) = self.mode {
            self.mode = if left > 1 { Mode::Hurry(left - 1) } else { Mode::Plain };
        }
        let player = &self.players[self.up];
        LIT[LANES].store(player.lanes, Relaxed);
        LIT[TARGETS].store(player.targets, Relaxed);
        LIT[LOCKS].store(0x80 | ((1 << player.locks) - 1), Relaxed);
        LIT[MULTIPLIER].store(1 << player.boost, Relaxed);
        FLASHING[LOCKS].store(if self.mode == Mode::Plain { 0 } else { 0x80 }, Relaxed);
    }

    fn display(&self) -> [u8; 8] {
        const SEGMENTS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
        let (mut digits, mut score) = ([0; 8], self.players[self.up].score);
        for digit in digits.iter_mut().rev() {
            *digit = SEGMENTS[(score % 10) as usize];
            score /= 10;
            if score == 0 {
                break;
            }
        }
        digits
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let (mut table, mut tail) = (Table::default(), 0u8);
    install_handler();
    for frame in 0..600u16 {
        let roll = random.next();
        // A ball mostly stays on a switch for a second scan.
        if frame.is_multiple_of(2) || roll < 40 {
            CONTACTS.iter().for_each(|column| column.store(0, Relaxed));
            CONTACTS[usize::from(roll / 8) % COLUMNS].store(1 << (roll % 8), Relaxed);
        }
        for _ in 0..COLUMNS {
            raise_interrupt();
            digest.add(PORT.load(Relaxed));
        }
        while tail != HEAD.load(Relaxed) {
            if let Some(switch) = Switch::wired_to(CLOSED[usize::from(tail) % QUEUE].load(Relaxed)) {
                table.hit(switch);
            }
            tail = tail.wrapping_add(1);
        }
        table.tick();
        if frame % 32 == 31 {
            table.display().into_iter().for_each(|segments| digest.add(segments));
        }
    }
    digest.value()
}
