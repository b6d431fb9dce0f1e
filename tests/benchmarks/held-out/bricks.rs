//! Balls with fractional positions that break a wall of bricks.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, Default)]
struct Ball {
    x: i16,
    y: i16,
    dx: i16,
    dy: i16,
}

struct Game {
    balls: [Ball; 3],
    bricks: [[u8; 16]; 8],
    score: u16,
}

impl Game {
    #[inline(never)]
    fn update(&mut self) {
        for ball in &mut self.balls {
            ball.x += ball.dx;
            ball.y += ball.dy;
            if ball.x < 0 || ball.x >= 256 << 4 {
                ball.dx = -ball.dx;
                ball.x += ball.dx;
            }
            if ball.y < 0 || ball.y >= 160 << 4 {
                ball.dy = -ball.dy;
                ball.y += ball.dy;
            }
            let (column, row) = ((ball.x >> 8) as usize, (ball.y >> 7) as usize);
            if row < 8 && self.bricks[row][column] > 0 {
                self.bricks[row][column] -= 1;
                self.score += 8 - row as u16;
                ball.dy = -ball.dy;
            }
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut game) = (Random(seed), Game { balls: [Ball::default(); 3], bricks: [[2; 16]; 8], score: 0 });
    for ball in &mut game.balls {
        *ball = Ball { x: i16::from(random.next()) << 4, y: 120 << 4, dx: i16::from(random.next() % 64) + 9, dy: -70 };
    }
    for _ in 0..400 {
        game.update();
    }
    game.score
}
