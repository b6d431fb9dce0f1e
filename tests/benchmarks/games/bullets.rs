//! Bullets in optional slots, tested against every enemy.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy)]
struct Bullet {
    x: u8,
    y: u8,
}

#[derive(Clone, Copy)]
struct Enemy {
    x: u8,
    y: u8,
    health: u8,
}

struct World {
    bullets: [Option<Bullet>; 8],
    enemies: [Enemy; 12],
    score: u16,
    random: Random,
}

impl World {
    #[inline(never)]
    fn update(&mut self) {
        if let Some(free) = self.bullets.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(Bullet { x: self.random.next(), y: 200 });
        }
        for enemy in &mut self.enemies {
            if enemy.health == 0 {
                *enemy = Enemy { x: self.random.next(), y: 0, health: 2 };
            }
            enemy.y = enemy.y.wrapping_add(1);
        }
        for slot in &mut self.bullets {
            let Some(bullet) = slot else { continue };
            if bullet.y < 8 {
                *slot = None;
                continue;
            }
            bullet.y -= 8;
            let hits = |enemy: &&mut Enemy| {
                enemy.health > 0 && enemy.x.abs_diff(bullet.x) < 10 && enemy.y.abs_diff(bullet.y) < 8
            };
            if let Some(enemy) = self.enemies.iter_mut().find(hits) {
                enemy.health -= 1;
                self.score += u16::from(enemy.y);
                *slot = None;
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut world =
        World { bullets: [None; 8], enemies: [Enemy { x: 0, y: 0, health: 0 }; 12], score: 0, random: Random(seed) };
    (0..100).for_each(|_| world.update());
    world.score
}
