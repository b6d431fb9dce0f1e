//! Towers that fire at the nearest creep on a road.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, Default)]
struct Creep {
    x: u8,
    y: u8,
    health: i16,
}

struct Tower {
    x: u8,
    y: u8,
    wait: u8,
    damage: u8,
}

impl Tower {
    #[inline(never)]
    fn fire(&mut self, creeps: &mut [Creep]) -> u16 {
        if self.wait > 0 {
            self.wait -= 1;
            return 0;
        }
        let (mut nearest, mut least) = (None, 900);
        for (index, creep) in creeps.iter().enumerate().filter(|(_, creep)| creep.health > 0) {
            let (dx, dy) = (creep.x.abs_diff(self.x), creep.y.abs_diff(self.y));
            if dx < 30 && dy < 30 {
                let distance = u16::from(dx) * u16::from(dx) + u16::from(dy) * u16::from(dy);
                if distance < least {
                    (nearest, least) = (Some(index), distance);
                }
            }
        }
        let Some(index) = nearest else { return 0 };
        creeps[index].health -= i16::from(self.damage);
        self.wait = 2;
        least >> 4
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut creeps, mut sum) = (Random(seed), [Creep::default(); 12], 0_u16);
    let mut towers: [Tower; 6] =
        core::array::from_fn(|n| Tower { x: 30 + n as u8 * 36, y: 50 + random.next() % 32, wait: 0, damage: 7 });
    for _ in 0..80 {
        for creep in &mut creeps {
            if creep.health <= 0 {
                *creep = Creep { x: random.next(), y: 40 + random.next() % 64, health: 60 };
            }
            creep.x = creep.x.wrapping_add(2);
        }
        for tower in &mut towers {
            sum = sum.wrapping_add(tower.fire(&mut creeps));
        }
    }
    sum
}
