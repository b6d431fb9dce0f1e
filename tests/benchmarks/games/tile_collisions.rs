//! Bodies that fall and walk among the solid tiles of a map.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/fill.rs");

struct Map([[u8; 40]; 25]);

impl Map {
    fn is_solid(&self, x: u16, y: u16) -> bool {
        self.0[usize::from(y >> 7)][usize::from(x >> 7)] >= 200
    }

    fn blocks(&self, x: u16, y: u16) -> bool {
        self.is_solid(x, y) || self.is_solid(x + 112, y) || self.is_solid(x, y + 112) || self.is_solid(x + 112, y + 112)
    }
}

#[derive(Clone, Copy, Default)]
struct Body {
    x: u16,
    y: u16,
    dx: i8,
    dy: i8,
}

fn advance(body: &mut Body, map: &Map) {
    let x = body.x.wrapping_add_signed(body.dx.into());
    if map.blocks(x, body.y) {
        body.dx = -body.dx;
    } else {
        body.x = x;
    }
    body.dy = (body.dy + 4).min(100);
    let y = body.y.wrapping_add_signed(body.dy.into());
    if !map.blocks(body.x, y) {
        body.y = y;
    } else if body.dy > 0 {
        body.dy = -60;
    } else {
        body.dy = 0;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut map, mut bodies) = (Map([[0; 40]; 25]), [Body::default(); 8]);
    fill(map.0.as_flattened_mut(), seed);
    for row in &mut map.0 {
        (row[0], row[39]) = (255, 255);
    }
    (map.0[0], map.0[24]) = ([255; 40], [255; 40]);
    for (body, n) in bodies.iter_mut().zip(1..) {
        *body = Body { x: n * 512, y: 1024, dx: 20 + n as i8, dy: 0 };
    }
    for _ in 0..60 {
        bodies.iter_mut().for_each(|body| advance(body, &map));
    }
    bodies.iter().fold(0, |sum: u16, body| sum.wrapping_add(body.x ^ body.y))
}
