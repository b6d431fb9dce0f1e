//! An array of structs with an enum state, stepped by a method that is not inlined.

#![no_std]
#![no_main]
#![allow(static_mut_refs)]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy)]
enum State {
    Idle,
    Walking,
    Jumping,
    Dying,
}

#[derive(Clone, Copy)]
struct Actor {
    x: i16,
    y: u8,
    dx: i8,
    dy: i8,
    timer: u8,
    state: State,
}

impl Actor {
    #[inline(never)]
    fn step(&mut self, player: i16) {
        match self.state {
            State::Idle => {
                self.timer -= 1;
                if self.timer == 0 {
                    self.dx = if player < self.x { -2 } else { 2 };
                    (self.state, self.timer) = (State::Walking, 20);
                }
            }
            State::Walking => {
                self.x += i16::from(self.dx);
                self.timer -= 1;
                if self.x == player {
                    (self.state, self.timer) = (State::Dying, 8);
                } else if self.timer == 0 {
                    (self.state, self.dy) = (State::Jumping, -6);
                }
            }
            State::Jumping => {
                self.x += i16::from(self.dx);
                self.y = self.y.wrapping_add_signed(self.dy);
                self.dy += 1;
                if self.y >= 180 {
                    (self.state, self.y, self.timer) = (State::Idle, 180, 5);
                }
            }
            State::Dying => {
                self.timer -= 1;
                if self.timer == 0 {
                    (self.state, self.x, self.timer) = (State::Idle, 300, 3);
                }
            }
        }
    }
}

static mut ACTORS: [Actor; 24] = [Actor { x: 0, y: 0, dx: 0, dy: 0, timer: 0, state: State::Idle }; 24];

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, actors) = (Random(seed), unsafe { &mut ACTORS });
    for actor in actors.iter_mut() {
        (actor.x, actor.y, actor.timer) = (random.next().into(), 180, random.next() % 16 + 1);
    }
    for frame in 0..150 {
        for actor in actors.iter_mut() {
            actor.step(frame + 80);
        }
    }
    actors.iter().fold(0, |sum: u16, actor| sum.wrapping_add(actor.x as u16 ^ u16::from(actor.y)))
}
