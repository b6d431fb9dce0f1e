//! A crowd of small miners that walk, dig and build through a landscape of single pixels to reach a door.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const WIDTH: u8 = 128;
const HEIGHT: u8 = 64;
const CROWD: usize = 10;
const HATCH: Point = Point { x: 14, y: 4 };
const DOOR: Point = Point { x: 112, y: 55 };
/// The left, top, right and bottom of each slab of rock.
const SLABS: [[u8; 4]; 7] = [
    [2, 14, 62, 20],
    [58, 4, 62, 14],
    [8, 34, 70, 38],
    [44, 22, 54, 34],
    [78, 34, 100, 38],
    [84, 56, 126, 60],
    [122, 44, 126, 56],
];

#[derive(Clone, Copy, PartialEq)]
struct Point {
    x: u8,
    y: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Walking,
    Falling { height: u8 },
    Digging,
    Bashing,
    Building { bricks: u8 },
    Blocking { patience: u8 },
}

/// The player's clicks: the first to walk by each spot gets the job.
const ORDERS: [(Point, Job); 5] = [
    (Point { x: 30, y: 13 }, Job::Digging),
    (Point { x: 42, y: 33 }, Job::Bashing),
    (Point { x: 12, y: 33 }, Job::Blocking { patience: 150 }),
    (Point { x: 68, y: 33 }, Job::Building { bricks: 5 }),
    (Point { x: 92, y: 33 }, Job::Digging),
];

enum Fate {
    Saved,
    Lost,
}

struct Land([[u8; WIDTH as usize / 8]; HEIGHT as usize]);

impl Land {
    fn is_solid(&self, x: u8, y: u8) -> bool {
        let byte = self.0.get(usize::from(y)).and_then(|row| row.get(usize::from(x / 8)));
        byte.is_some_and(|byte| byte & 0x80 >> (x % 8) != 0)
    }

    fn set(&mut self, x: u8, y: u8, solid: bool) {
        let (byte, bit) = (&mut self.0[usize::from(y)][usize::from(x / 8)], 0x80 >> (x % 8));
        if solid {
            *byte |= bit;
        } else {
            *byte &= !bit;
        }
    }

    /// Returns whether there was anything to take away.
    fn carve(&mut self, x: u8, y: u8) -> bool {
        let was_solid = self.is_solid(x, y);
        if was_solid {
            self.set(x, y, false);
        }
        was_solid
    }
}

#[derive(Clone, Copy)]
struct Miner {
    feet: Point,
    facing: i8,
    job: Job,
    age: u8,
}

impl Miner {
    fn ahead(&self, steps: i8) -> u8 {
        self.feet.x.wrapping_add_signed(self.facing * steps)
    }

    fn walk(&mut self, land: &Land) {
        let (x, y) = (self.ahead(1), self.feet.y);
        let Some(rise) = (0..4).find(|&rise| !land.is_solid(x, y - rise)) else {
            self.facing = -self.facing;
            return;
        };
        self.feet = Point { x, y: y - rise };
        if rise == 0 {
            match (0..3).find(|&drop| land.is_solid(x, y + drop + 1)) {
                Some(drop) => self.feet.y += drop,
                None => self.job = Job::Falling { height: 0 },
            }
        }
    }

    fn step(&mut self, land: &mut Land) -> Option<Fate> {
        self.age = self.age.wrapping_add(1);
        let Point { x, y } = self.feet;
        match self.job {
            Job::Walking => self.walk(land),
            Job::Falling { height } if land.is_solid(x, y + 1) => {
                if height > 24 {
                    return Some(Fate::Lost);
                }
                self.job = Job::Walking;
            }
            Job::Falling { height } => {
                self.feet.y += 1;
                self.job = Job::Falling { height: height + 1 };
            }
            Job::Blocking { patience: 0 } => {
                for y in y - 3..y + 3 {
                    for x in x - 3..=x + 3 {
                        land.carve(x, y);
                    }
                }
                return Some(Fate::Lost);
            }
            Job::Blocking { patience } => self.job = Job::Blocking { patience: patience - 1 },
            _ if !self.age.is_multiple_of(4) => {}
            Job::Digging => {
                if (x - 2..=x + 2).filter(|&x| land.carve(x, y + 1)).count() > 0 {
                    self.feet.y += 1;
                } else {
                    self.job = Job::Falling { height: 0 };
                }
            }
            Job::Bashing => {
                self.feet.x = self.ahead(1);
                for y in y - 5..=y {
                    land.carve(self.ahead(1), y);
                }
                if !(2..5).any(|steps| land.is_solid(self.ahead(steps), y)) {
                    self.job = Job::Walking;
                }
            }
            Job::Building { bricks: 0 } => self.job = Job::Walking,
            Job::Building { bricks } => {
                for steps in 1..5 {
                    land.set(self.ahead(steps), y, true);
                }
                self.feet = Point { x: self.ahead(2), y: y - 1 };
                self.job = Job::Building { bricks: bricks - 1 };
            }
        }
        if self.feet == DOOR {
            Some(Fate::Saved)
        } else {
            (self.feet.y >= HEIGHT || self.feet.x >= WIDTH).then_some(Fate::Lost)
        }
    }

    fn picture(&self) -> u8 {
        let first = match self.job {
            Job::Walking => 0,
            Job::Falling { .. } => 8,
            Job::Digging => 16,
            Job::Bashing => 24,
            Job::Building { .. } => 32,
            Job::Blocking { .. } => 40,
        };
        first + self.age % 4 + if self.facing < 0 { 4 } else { 0 }
    }
}

struct Level {
    land: Land,
    miners: [Option<Miner>; CROWD],
    orders: [Option<(Point, Job)>; ORDERS.len()],
    blocker: Option<Point>,
    saved: u8,
    lost: u8,
}

impl Level {
    fn frame(&mut self, digest: &mut Digest) {
        let blocker = self.blocker.take();
        for slot in &mut self.miners {
            let Some(miner) = slot else { continue };
            if miner.job == Job::Walking {
                if blocker == Some(Point { x: miner.ahead(3), y: miner.feet.y }) {
                    miner.facing = -miner.facing;
                }
                let mut orders = self.orders.iter_mut();
                if let Some((_, job)) = orders.find_map(|order| order.take_if(|(spot, _)| *spot == miner.feet)) {
                    miner.job = job;
                }
            }
            if let Some(fate) = miner.step(&mut self.land) {
                match fate {
                    Fate::Saved => self.saved += 1,
                    Fate::Lost => self.lost += 1,
                }
                *slot = None;
                continue;
            }
            if let Job::Blocking { .. } = miner.job {
                self.blocker = Some(miner.feet);
            }
            digest.add(miner.feet.x ^ miner.feet.y);
            digest.add(miner.picture());
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let mut level = Level {
        land: Land([[0; WIDTH as usize / 8]; HEIGHT as usize]),
        miners: [None; CROWD],
        orders: ORDERS.map(Some),
        blocker: None,
        saved: 0,
        lost: 0,
    };
    for [left, top, right, bottom] in SLABS {
        for x in left..right {
            for y in top..bottom + random.next() / 128 {
                level.land.set(x, y, true);
            }
        }
    }
    let mut released = 0;
    for frame in 0..300_u16 {
        if frame % 16 == 0 && released < CROWD {
            let facing = if random.next() < 220 { 1 } else { -1 };
            level.miners[released] = Some(Miner { feet: HATCH, facing, job: Job::Falling { height: 0 }, age: 0 });
            released += 1;
        }
        level.frame(&mut digest);
    }
    digest.value() ^ u16::from_le_bytes([level.saved, level.lost])
}
