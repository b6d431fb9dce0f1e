//! Pool: two players aim at the easiest pot, and the balls roll, collide, rebound and drop.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

use core::ops::{Add, Sub};

const BALLS: usize = 7;
const CUE: usize = 0;
/// Positions are in 64ths of a pixel. The table's size is the room that the balls' centres have.
const PIXEL: i16 = 64;
const LENGTH: i16 = 160 * PIXEL;
const WIDTH: i16 = 80 * PIXEL;
const DIAMETER: i16 = 8 * PIXEL;
const JAWS: i16 = 7 * PIXEL;
const POCKETS: [Vector; 6] = [
    Vector::new(0, 0),
    Vector::new(LENGTH / 2, 0),
    Vector::new(LENGTH, 0),
    Vector::new(0, WIDTH),
    Vector::new(LENGTH / 2, WIDTH),
    Vector::new(LENGTH, WIDTH),
];
const RACK: [(u8, u8); BALLS] = [(40, 40), (112, 40), (120, 35), (120, 45), (128, 31), (128, 40), (128, 49)];

#[derive(Clone, Copy, PartialEq)]
struct Vector {
    x: i16,
    y: i16,
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Vector {
    const ZERO: Self = Self::new(0, 0);

    const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    fn dot(self, other: Self) -> i32 {
        i32::from(self.x) * i32::from(other.x) + i32::from(self.y) * i32::from(other.y)
    }

    fn within(self, range: i16) -> bool {
        self.x.abs() < range && self.y.abs() < range
    }

    /// An estimate that needs no square root.
    fn length(self) -> i16 {
        let (x, y) = (self.x.abs(), self.y.abs());
        x.max(y) + x.min(y) / 8 * 3
    }

    fn scaled(self, times: i16, over: i16) -> Self {
        let scale = |part: i16| (i32::from(part) * i32::from(times) / i32::from(over)) as i16;
        Self::new(scale(self.x), scale(self.y))
    }

    fn with_length(self, length: i16) -> Self {
        self.scaled(length, self.length().max(1))
    }
}

#[derive(Clone, Copy)]
struct Ball {
    at: Vector,
    speed: Vector,
}

fn rebound(at: &mut i16, speed: &mut i16, cushion: i16) {
    if !(0..=cushion).contains(at) {
        *at = (*at).clamp(0, cushion);
        *speed = *speed / 4 - *speed;
    }
}

impl Ball {
    fn racked(number: usize) -> Self {
        let (x, y) = RACK[number];
        Self { at: Vector::new(i16::from(x) * PIXEL, i16::from(y) * PIXEL), speed: Vector::ZERO }
    }

    /// Returns whether it is still on the table.
    fn roll(&mut self) -> bool {
        self.at = self.at + self.speed;
        if POCKETS.iter().any(|&pocket| (self.at - pocket).within(JAWS)) {
            return false;
        }
        rebound(&mut self.at.x, &mut self.speed.x, LENGTH);
        rebound(&mut self.at.y, &mut self.speed.y, WIDTH);
        let slowed = |speed: i16| speed - speed / 64 - speed.signum();
        self.speed = Vector::new(slowed(self.speed.x), slowed(self.speed.y));
        true
    }

    fn collide(&mut self, other: &mut Self) -> bool {
        let apart = other.at - self.at;
        if !apart.within(DIAMETER) {
            return false;
        }
        let (square, closing) = (apart.dot(apart), apart.dot(self.speed - other.speed));
        if square >= i32::from(DIAMETER).pow(2) || closing <= 0 {
            return false;
        }
        // Equal masses trade the parts of their speeds that lie along the line of centres.
        let traded = apart.scaled((closing >> 6) as i16, (square >> 6) as i16 + 1);
        (self.speed, other.speed) = (self.speed - traded, other.speed + traded);
        true
    }
}

#[derive(Default)]
struct Shot {
    first_hit: Option<usize>,
    potted: u8,
    in_off: bool,
}

struct Table {
    balls: [Option<Ball>; BALLS],
}

impl Table {
    /// Where the cue ball must go for the straightest pot.
    fn aim(&self, cue: Vector) -> Option<Vector> {
        let mut best = None;
        for ball in self.balls[CUE + 1..].iter().flatten() {
            for pocket in POCKETS {
                let onwards = (pocket - ball.at).with_length(DIAMETER);
                let path = ball.at - onwards - cue;
                let ease = path.with_length(DIAMETER).dot(onwards);
                if best.is_none_or(|(most, _)| ease > most) {
                    best = Some((ease, path));
                }
            }
        }
        best.map(|(_, path)| path)
    }

    /// Returns whether anything moved.
    fn frame(&mut self, shot: &mut Shot) -> bool {
        let mut moved = false;
        for number in 0..BALLS {
            let Some(mut ball) = self.balls[number].take_if(|ball| ball.speed != Vector::ZERO) else { continue };
            moved = true;
            if !ball.roll() {
                match number {
                    CUE => shot.in_off = true,
                    _ => shot.potted += 1,
                }
                continue;
            }
            for (other_number, other) in self.balls.iter_mut().enumerate() {
                if other.as_mut().is_some_and(|other| ball.collide(other)) {
                    shot.first_hit.get_or_insert(other_number);
                }
            }
            self.balls[number] = Some(ball);
        }
        moved
    }

    fn play(&mut self, random: &mut Random) -> Option<Shot> {
        let at = self.balls[CUE].unwrap_or_else(|| Ball::racked(CUE)).at;
        let mut speed = self.aim(at)?.with_length(300 + i16::from(random.next() / 2));
        speed.y += i16::from(random.next() % 8) - 4;
        self.balls[CUE] = Some(Ball { at, speed });
        let mut shot = Shot::default();
        while self.frame(&mut shot) {}
        Some(shot)
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let mut table = Table { balls: core::array::from_fn(|number| Some(Ball::racked(number))) };
    let (mut scores, mut player) = ([0; 2], 0);
    for _ in 0..4 {
        let Some(shot) = table.play(&mut random) else { break };
        let foul = shot.in_off || shot.first_hit.is_none();
        if foul || shot.potted == 0 {
            player ^= 1;
        }
        scores[player] += if foul { 2 } else { shot.potted };
        digest.add(shot.first_hit.unwrap_or(CUE) as u8);
        for ball in table.balls.iter().flatten() {
            digest.add(ball.at.x as u8);
            digest.add(ball.at.y as u8);
        }
    }
    scores.into_iter().for_each(|score| digest.add(score));
    digest.value()
}
