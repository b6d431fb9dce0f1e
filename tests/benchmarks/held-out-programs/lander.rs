//! A lunar lander flies by autopilot over fractal mountains, with exhaust sparks and a line of instruments.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::fmt::{self, Write};

const COLUMNS: usize = 64;
/// Positions are in 64ths of a pixel, and a column of the ground is four pixels wide.
const PIXEL: i16 = 64;
const COLUMN: i16 = 4 * PIXEL;
const GRAVITY: i16 = 2;
/// The engine's push, sideways and upwards, at each tilt from hard left to hard right.
const THRUST: [Vector; 7] =
    [vector(-5, 3), vector(-4, 5), vector(-2, 6), vector(0, 6), vector(2, 6), vector(4, 5), vector(5, 3)];

#[derive(Clone, Copy, Default)]
struct Vector {
    x: i16,
    y: i16,
}

const fn vector(x: i16, y: i16) -> Vector {
    Vector { x, y }
}

impl core::ops::AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

struct Moon {
    heights: [u8; COLUMNS + 1],
    pad: usize,
}

impl Moon {
    fn new(random: &mut Random) -> Self {
        let (mut heights, mut span) = ([40; COLUMNS + 1], COLUMNS / 2);
        while span > 0 {
            for middle in (span..COLUMNS).step_by(2 * span) {
                let level = (heights[middle - span] + heights[middle + span]) / 2;
                heights[middle] = (level + (random.next() & (2 * span as u8 - 1))).saturating_sub(span as u8);
            }
            span /= 2;
        }
        let pad = usize::from(16 + random.next() / 8);
        let level = heights[pad];
        heights[pad - 2..=pad + 2].fill(level);
        Self { heights, pad }
    }

    fn ground(&self, x: i16) -> i16 {
        let x = x.clamp(0, COLUMNS as i16 * COLUMN - 1) as u16;
        let (column, along) = (usize::from(x >> 8), (x as u8 / 4) as i16);
        let (left, right) = (i16::from(self.heights[column]), i16::from(self.heights[column + 1]));
        left * PIXEL + (right - left) * along
    }

    fn offset_to_pad(&self, x: i16) -> i16 {
        self.pad as i16 * COLUMN - x
    }
}

struct Controls {
    tilt: i8,
    burn: bool,
}

#[derive(Clone, Copy)]
enum Outcome {
    Landed { score: u16 },
    Stranded,
    Crashed,
}

struct Ship {
    at: Vector,
    speed: Vector,
    tilt: i8,
    fuel: u16,
}

impl Ship {
    fn altitude(&self, moon: &Moon) -> i16 {
        self.at.y - moon.ground(self.at.x - 3 * PIXEL).max(moon.ground(self.at.x + 3 * PIXEL))
    }

    fn autopilot(&self, moon: &Moon) -> Controls {
        let offset = moon.offset_to_pad(self.at.x);
        let error = (offset / 32).clamp(-70, 70) - self.speed.x;
        let mut clearance = self.altitude(moon);
        if offset.abs() > COLUMN {
            // Away from the pad it keeps above the ground that lies ahead.
            let ahead = (1..=3).map(|look| moon.ground(self.at.x + self.speed.x * 8 * look)).fold(0, i16::max);
            clearance = clearance.min(self.at.y - ahead) - 12 * PIXEL;
        }
        let safe_fall = -(clearance / 32).min(70) - 10;
        Controls { tilt: (error / 4).clamp(-3, 3) as i8, burn: self.speed.y < safe_fall || error.abs() > 24 }
    }

    /// Returns the engine's push if it fired.
    fn fly(&mut self, controls: Controls) -> Option<Vector> {
        self.tilt += (controls.tilt - self.tilt).signum();
        let push = (controls.burn && self.fuel > 0).then(|| THRUST[(self.tilt + 3) as usize]);
        if let Some(push) = push {
            self.speed += push;
            self.fuel = self.fuel.saturating_sub(3);
        }
        self.speed.y -= GRAVITY;
        self.at += self.speed;
        push
    }

    fn touch_down(&self, moon: &Moon) -> Outcome {
        if self.speed.y < -24 || self.speed.x.abs() > 12 || self.tilt.abs() > 1 {
            Outcome::Crashed
        } else if moon.offset_to_pad(self.at.x).abs() > COLUMN {
            Outcome::Stranded
        } else {
            Outcome::Landed { score: 500 + self.fuel * 2 }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Spark {
    at: Vector,
    speed: Vector,
    life: u8,
}

struct Panel {
    cells: [u8; 40],
    cursor: usize,
}

impl Write for Panel {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.cursor + text.len();
        self.cells.get_mut(self.cursor..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.cursor = end;
        Ok(())
    }
}

struct Game {
    random: Random,
    sparks: [Spark; 8],
    panel: Panel,
    digest: Digest,
}

impl Game {
    fn exhaust(&mut self, ship: &Ship, push: Vector) {
        if let Some(spark) = self.sparks.iter_mut().find(|spark| spark.life == 0) {
            let scatter = i16::from(self.random.next() / 8) - 16;
            let speed = vector(ship.speed.x - push.x * 16 + scatter, ship.speed.y - push.y * 16);
            *spark = Spark { at: ship.at, speed, life: 10 };
        }
    }

    fn move_sparks(&mut self, moon: &Moon) {
        for spark in self.sparks.iter_mut().filter(|spark| spark.life > 0) {
            spark.life -= 1;
            spark.at += spark.speed;
            if spark.at.y < moon.ground(spark.at.x) {
                spark.speed.y = spark.speed.y.abs() / 2;
            }
            self.digest.add(((spark.at.x ^ spark.at.y) >> 6) as u8);
        }
    }

    fn show_panel(&mut self) {
        self.panel.cells[self.panel.cursor..].fill(b' ');
        self.panel.cursor = 0;
        self.panel.cells.iter().for_each(|&cell| self.digest.add(cell));
    }

    fn mission(&mut self) -> fmt::Result {
        let moon = Moon::new(&mut self.random);
        let at = vector((64 + i16::from(self.random.next() / 2)) * PIXEL, 110 * PIXEL);
        let mut ship = Ship { at, speed: vector(30, 0), tilt: 0, fuel: 600 };
        for frame in 0..250u8 {
            if let Some(push) = ship.fly(ship.autopilot(&moon)) {
                self.exhaust(&ship, push);
            }
            self.move_sparks(&moon);
            let altitude = ship.altitude(&moon);
            if altitude <= 0 {
                break;
            }
            if frame.is_multiple_of(16) {
                let Ship { speed: Vector { x, y }, fuel, .. } = ship;
                write!(self.panel, "ALT{:4} ACROSS{x:4} UP{y:4} FUEL{fuel:4}", altitude / PIXEL)?;
                self.show_panel();
            }
        }
        match ship.touch_down(&moon) {
            _ if ship.altitude(&moon) > 0 => write!(self.panel, "OUT OF TIME"),
            Outcome::Landed { score } => write!(self.panel, "A FINE LANDING: {score} POINTS"),
            Outcome::Stranded => write!(self.panel, "YOU MISSED THE PAD"),
            Outcome::Crashed => write!(self.panel, "YOU MADE A CRATER {} FEET DEEP", ship.speed.y.abs()),
        }?;
        self.show_panel();
        Ok(())
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let panel = Panel { cells: [b' '; 40], cursor: 0 };
    let mut game = Game { random: Random(seed), sparks: [Spark::default(); 8], panel, digest: Digest::new() };
    (0..3).try_for_each(|_| game.mission()).map_or(0, |()| game.digest.value())
}
