//! A racing game with a road in perspective, whose raster interrupt splits the screen and times the laps.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");
include!("../common/random.rs");

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use petri_guest::Shared;

const COLUMNS: usize = 40;
/// How far ahead each row of the screen looks, from the bottom up.
const DEPTHS: [u8; 10] = [0, 6, 14, 24, 36, 52, 74, 104, 150, 220];
const HALF_WIDTHS: [u8; 10] = [15, 13, 12, 10, 9, 7, 6, 4, 3, 2];
/// The bend of each 256 units of the track.
const BENDS: [i8; 8] = [0, 3, 6, 0, -4, -7, 2, 0];
const LAP: u16 = 256 * BENDS.len() as u16;

/// Each part is two decimal digits.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Time {
    seconds: u8,
    hundredths: u8,
}

impl Time {
    const ZERO: Self = Self { seconds: 0, hundredths: 0 };

    fn after_frame(self) -> Self {
        let add = |digits: u8, amount| if (digits + amount) & 15 > 9 { digits + amount + 6 } else { digits + amount };
        match add(self.hundredths, 2) {
            0xa0 => Self { seconds: add(self.seconds, 1), hundredths: 0 },
            hundredths => Self { hundredths, ..self },
        }
    }
}

#[derive(Clone, Copy)]
enum Band {
    Sky,
    Road,
    Panel,
}

#[derive(Clone, Copy)]
struct View {
    horizon: u8,
    grass: u8,
}

static BAND: Shared<Band> = Shared::new(Band::Sky);
static VIEW: Shared<View> = Shared::new(View { horizon: 0, grass: 5 });
static LAP_TIME: Shared<Time> = Shared::new(Time::ZERO);
/// These stand for the video chip's registers: the next raster line, the colour and the scroll.
static REGISTERS: [AtomicU8; 3] = [const { AtomicU8::new(0) }; 3];

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let (next, values) = match BAND.get() {
        Band::Sky => (Band::Road, [120, 14, VIEW.get().horizon % 8]),
        Band::Road => (Band::Panel, [200, VIEW.get().grass, 0]),
        Band::Panel => {
            LAP_TIME.update(Time::after_frame);
            (Band::Sky, [50, 0, 0])
        }
    };
    for (register, value) in REGISTERS.iter().zip(values) {
        register.store(value, Relaxed);
    }
    BAND.set(next);
}

struct Gear {
    pull: u8,
    top: u8,
}

const GEARS: [Gear; 4] =
    [Gear { pull: 9, top: 60 }, Gear { pull: 6, top: 120 }, Gear { pull: 4, top: 180 }, Gear { pull: 2, top: 240 }];

#[derive(Clone, Copy)]
struct Car {
    distance: u16,
    /// The road's edges are at -64 and 64.
    side: i8,
    speed: u8,
}

impl Car {
    /// Returns whether it crossed the line.
    fn advance(&mut self) -> bool {
        self.distance += u16::from(self.speed / 4);
        let crossed = self.distance >= LAP;
        self.distance %= LAP;
        crossed
    }

    fn gap_to(&self, other: &Self) -> u16 {
        other.distance.wrapping_sub(self.distance) % LAP
    }
}

fn bend_at(distance: u16) -> i8 {
    BENDS[usize::from(distance / 256) % BENDS.len()]
}

struct Race {
    player: Car,
    gear: usize,
    rivals: [Car; 5],
    horizon: u8,
    best: Option<Time>,
    screen: [[u8; COLUMNS]; DEPTHS.len()],
}

impl Race {
    fn drive(&mut self) {
        let car = &mut self.player;
        let gear = &GEARS[self.gear];
        car.speed = (car.speed + gear.pull).min(gear.top);
        if car.speed == gear.top && self.gear < GEARS.len() - 1 {
            self.gear += 1;
        } else if self.gear > 0 && car.speed < GEARS[self.gear - 1].top - 20 {
            self.gear -= 1;
        }
        let goal = match self.rivals.iter().find(|rival| car.gap_to(rival) < 160) {
            Some(rival) if rival.side < 0 => 40,
            Some(_) => -40,
            None => 0,
        };
        let bend = bend_at(car.distance);
        let drift = (i16::from(bend) * i16::from(car.speed)) >> 7;
        let steering = (goal - i16::from(car.side)).clamp(-5, 5);
        car.side = (i16::from(car.side) + steering - drift).clamp(-90, 90) as i8;
        if car.side.unsigned_abs() > 64 {
            car.speed -= car.speed / 8;
        }
        self.horizon = self.horizon.wrapping_add_signed(bend);
        if car.advance() {
            let time = LAP_TIME.update(|_| Time::ZERO);
            if self.best.is_none_or(|best| time < best) {
                self.best = Some(time);
            }
        }
    }

    fn move_rivals(&mut self, random: &mut Random) {
        for rival in &mut self.rivals {
            let limit = 150 - bend_at(rival.distance).unsigned_abs() * 8;
            rival.speed = if rival.speed < limit { rival.speed + 3 } else { rival.speed - 4 };
            rival.side = (rival.side + (random.next() / 64) as i8 * 2 - 3).clamp(-48, 48);
            rival.advance();
            if self.player.gap_to(rival) < 24 && self.player.side.abs_diff(rival.side) < 20 {
                self.player.speed = rival.speed / 2;
            }
        }
    }

    fn draw(&mut self) {
        let mut centres = [0; DEPTHS.len()];
        // In 64ths of a column.
        let mut x = 20 * 64 - i16::from(self.player.side) * 8;
        let mut slope = (i16::from(self.player.side) * 3) >> 2;
        for (index, row) in self.screen.iter_mut().enumerate() {
            let distance = self.player.distance + u16::from(DEPTHS[index]);
            slope += i16::from(bend_at(distance)) * 2;
            x += slope;
            let (centre, half) = ((x >> 6) as i8, HALF_WIDTHS[index] as i8);
            let [left, right] = [centre - half, centre + half].map(|edge| edge.clamp(0, COLUMNS as i8 - 1) as usize);
            let (grass, kerb) = if distance & 32 == 0 { (b'.', b'#') } else { (b',', b'=') };
            row[..left].fill(grass);
            row[left..right].fill(b' ');
            row[right..].fill(grass);
            (row[left], row[right]) = (kerb, kerb);
            centres[index] = centre;
        }
        for (letter, rival) in (b'A'..).zip(&self.rivals) {
            let Ok(gap) = u8::try_from(self.player.gap_to(rival)) else { continue };
            let Some(index) = DEPTHS.iter().position(|&depth| depth >= gap) else { continue };
            let column = i16::from(centres[index]) + ((i16::from(rival.side) * i16::from(HALF_WIDTHS[index])) >> 6);
            if let Some(cell) = self.screen[index].get_mut(column as usize) {
                *cell = letter;
            }
        }
        VIEW.set(View { horizon: self.horizon, grass: if self.player.side.unsigned_abs() > 64 { 13 } else { 5 } });
    }

    fn panel(&self) -> [u8; 8] {
        let Time { seconds, hundredths } = LAP_TIME.get();
        let speed = self.player.speed;
        [
            seconds >> 4,
            seconds & 15,
            hundredths >> 4,
            hundredths & 15,
            speed / 100,
            speed / 10 % 10,
            speed % 10,
            self.gear as u8 + 1,
        ]
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let mut race = Race {
        player: Car { distance: 0, side: 0, speed: 0 },
        gear: 0,
        rivals: core::array::from_fn(|index| Car {
            distance: 100 + 300 * index as u16,
            side: (random.next() / 4) as i8 - 32,
            speed: 40,
        }),
        horizon: 0,
        best: None,
        screen: [[0; COLUMNS]; DEPTHS.len()],
    };
    install_handler();
    for frame in 0..72_u8 {
        for _ in 0..3 {
            raise_interrupt();
            REGISTERS.iter().for_each(|register| digest.add(register.load(Relaxed)));
        }
        race.drive();
        race.move_rivals(&mut random);
        race.draw();
        race.screen[usize::from(frame % 10)].iter().for_each(|&cell| digest.add(cell));
        race.panel().iter().for_each(|&digit| digest.add(b'0' + digit));
    }
    digest.value() ^ race.best.map_or(0xffff, |best| u16::from_be_bytes([best.seconds, best.hundredths]))
}
