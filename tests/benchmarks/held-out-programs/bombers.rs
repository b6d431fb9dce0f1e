//! Four bombers blast their ways through a walled yard, pick up prizes and dodge each other's flames.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const WIDTH: usize = 13;
const HEIGHT: usize = 11;
const CELLS: usize = WIDTH * HEIGHT;
const STEPS: [isize; 4] = [-(WIDTH as isize), 1, WIDTH as isize, -1];
const CORNERS: [usize; 4] = [WIDTH + 1, 2 * WIDTH - 2, CELLS - 2 * WIDTH + 1, CELLS - WIDTH - 2];
const FUSE: u8 = 7;

#[derive(Clone, Copy, PartialEq)]
enum Prize {
    Bomb,
    Reach,
}

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Floor,
    Prize(Prize),
    Flame(u8),
    Bomb,
    Crate,
    Wall,
}

#[derive(Clone, Copy)]
struct Bomb {
    at: usize,
    owner: usize,
    reach: u8,
    fuse: u8,
}

struct Bomber {
    at: usize,
    heading: usize,
    stock: u8,
    reach: u8,
    score: u8,
    alive: bool,
}

struct Yard {
    tiles: [Tile; CELLS],
    danger: [u8; CELLS],
    bombs: [Option<Bomb>; 12],
    bombers: [Bomber; 4],
}

fn neighbours(at: usize) -> [usize; 4] {
    STEPS.map(|step| at.wrapping_add_signed(step))
}

impl Yard {
    fn new(random: &mut Random) -> Self {
        let mut tiles = [Tile::Wall; CELLS];
        for y in 1..HEIGHT - 1 {
            for x in 1..WIDTH - 1 {
                if x % 2 == 1 || y % 2 == 1 {
                    let near_corner = !(4..WIDTH - 4).contains(&x) && !(4..HEIGHT - 4).contains(&y);
                    tiles[y * WIDTH + x] = if !near_corner && random.next() < 170 { Tile::Crate } else { Tile::Floor };
                }
            }
        }
        let bombers = CORNERS.map(|at| Bomber { at, heading: 0, stock: 1, reach: 2, score: 0, alive: true });
        Self { tiles, danger: [0; CELLS], bombs: [None; 12], bombers }
    }

    fn explode(&mut self, bomb: Bomb, random: &mut Random) {
        self.tiles[bomb.at] = Tile::Flame(2);
        self.bombers[bomb.owner].stock += 1;
        for step in STEPS {
            let mut at = bomb.at;
            for _ in 0..bomb.reach {
                at = at.wrapping_add_signed(step);
                match self.tiles[at] {
                    Tile::Wall => break,
                    Tile::Crate => {
                        self.bombers[bomb.owner].score += 1;
                        self.tiles[at] = match random.next() {
                            0..50 => Tile::Prize(Prize::Bomb),
                            50..100 => Tile::Prize(Prize::Reach),
                            _ => Tile::Flame(2),
                        };
                        break;
                    }
                    Tile::Bomb => {
                        if let Some(other) = self.bombs.iter_mut().flatten().find(|other| other.at == at) {
                            other.fuse = 1;
                        }
                        break;
                    }
                    _ => self.tiles[at] = Tile::Flame(2),
                }
            }
        }
    }

    fn burn(&mut self, random: &mut Random) {
        for tile in &mut self.tiles {
            if let Tile::Flame(life) = *tile {
                *tile = if life > 1 { Tile::Flame(life - 1) } else { Tile::Floor };
            }
        }
        for slot in 0..self.bombs.len() {
            let due = self.bombs[slot].take_if(|bomb| {
                bomb.fuse -= 1;
                bomb.fuse == 0
            });
            if let Some(bomb) = due {
                self.explode(bomb, random);
            }
        }
    }

    fn map_danger(&mut self) {
        self.danger.fill(0);
        for bomb in self.bombs.iter().flatten() {
            for step in STEPS {
                let mut at = bomb.at;
                // Danger falls with distance, which leads a bomber out of the blast.
                for level in (1..=bomb.reach + 1).rev() {
                    self.danger[at] = self.danger[at].max(level);
                    at = at.wrapping_add_signed(step);
                    if matches!(self.tiles[at], Tile::Wall | Tile::Crate) {
                        break;
                    }
                }
            }
        }
    }

    fn appeal(&self, at: usize) -> Option<u8> {
        let bonus = match self.tiles[at] {
            Tile::Floor => 0,
            Tile::Prize(_) => 12,
            _ => return None,
        };
        Some(128 + bonus - 16 * self.danger[at])
    }

    fn act(&mut self, who: usize, random: &mut Random) {
        let Bomber { at, heading, stock, reach, .. } = self.bombers[who];
        let around = neighbours(at);
        let has_target = around.iter().any(|&next| {
            self.tiles[next] == Tile::Crate || self.bombers.iter().any(|rival| rival.alive && rival.at == next)
        });
        if has_target
            && stock > 0
            && self.danger[at] == 0
            && self.tiles[at] == Tile::Floor
            && let Some(slot) = self.bombs.iter_mut().find(|slot| slot.is_none())
        {
            *slot = Some(Bomb { at, owner: who, reach, fuse: FUSE });
            self.tiles[at] = Tile::Bomb;
            self.bombers[who].stock -= 1;
        }
        let (mut best, mut choice) = (self.appeal(at).unwrap_or(0), None);
        for (way, &next) in around.iter().enumerate() {
            let Some(appeal) = self.appeal(next) else { continue };
            let appeal = appeal + random.next() / 64 + if way == heading ^ 2 { 1 } else { 4 };
            if appeal > best {
                (best, choice) = (appeal, Some(way));
            }
        }
        let Some(way) = choice else { return };
        let bomber = &mut self.bombers[who];
        (bomber.at, bomber.heading) = (around[way], way);
        match core::mem::replace(&mut self.tiles[bomber.at], Tile::Floor) {
            Tile::Prize(Prize::Bomb) => bomber.stock += 1,
            Tile::Prize(Prize::Reach) => bomber.reach = (bomber.reach + 1).min(5),
            _ => {}
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    for _round in 0..2 {
        let mut yard = Yard::new(&mut random);
        for _ in 0..32 {
            yard.burn(&mut random);
            yard.map_danger();
            for who in 0..yard.bombers.len() {
                let bomber = &mut yard.bombers[who];
                bomber.alive &= !matches!(yard.tiles[bomber.at], Tile::Flame(_));
                if bomber.alive {
                    yard.act(who, &mut random);
                    digest.add(yard.bombers[who].at as u8);
                }
            }
            if yard.bombers.iter().filter(|bomber| bomber.alive).count() < 2 {
                break;
            }
        }
        yard.bombers.iter().for_each(|bomber| digest.add(bomber.score));
    }
    digest.value()
}
