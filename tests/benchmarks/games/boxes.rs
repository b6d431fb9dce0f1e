//! Boxes that bounce, tested in pairs.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, Default)]
struct Body {
    x: i16,
    y: i16,
    dx: i8,
    dy: i8,
    w: u8,
    h: u8,
}

impl Body {
    fn overlaps(&self, o: &Body) -> bool {
        self.x < o.x + o.w as i16
            && o.x < self.x + self.w as i16
            && self.y < o.y + o.h as i16
            && o.y < self.y + self.h as i16
    }
}

#[inline(never)]
fn step(bodies: &mut [Body]) -> u16 {
    for b in bodies.iter_mut() {
        b.x += b.dx as i16;
        b.y += b.dy as i16;
        if b.x < 0 || b.x > 300 {
            b.dx = -b.dx;
            b.x = b.x.clamp(0, 300);
        }
        if b.y < 0 || b.y > 180 {
            b.dy = -b.dy;
            b.y = b.y.clamp(0, 180);
        }
    }
    let mut hits = 0;
    for i in 0..bodies.len() {
        for j in i + 1..bodies.len() {
            if bodies[i].overlaps(&bodies[j]) {
                hits += 1;
            }
        }
    }
    hits
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut bodies) = (Random(seed), [Body::default(); 20]);
    for b in &mut bodies {
        *b = Body {
            x: random.next().into(),
            y: (random.next() / 2).into(),
            dx: (random.next() & 7) as i8 - 3,
            dy: (random.next() & 7) as i8 - 4,
            w: 24,
            h: 21,
        };
    }
    (0..25).map(|_| step(&mut bodies)).sum()
}
