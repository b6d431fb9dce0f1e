//! Guards with a state each, of which only the living move.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, PartialEq)]
enum State {
    Dead,
    Walk(i8),
    Wait(u8),
    Chase,
}

#[derive(Clone, Copy)]
struct Guard {
    x: u16,
    y: u8,
    state: State,
    frame: u8,
}

#[inline(never)]
fn update(guards: &mut [Guard; 16], px: u16, py: u8) -> u8 {
    for g in guards.iter_mut().filter(|g| g.state != State::Dead) {
        g.frame = (g.frame + 1) % 6;
        g.state = match g.state {
            State::Walk(d) => {
                g.x = g.x.wrapping_add_signed(d.into());
                if g.x < 24 || g.x > 320 {
                    State::Wait(20)
                } else if g.y.abs_diff(py) < 8 {
                    State::Chase
                } else {
                    State::Walk(d)
                }
            }
            State::Wait(0) => State::Walk(if g.x < 160 { 2 } else { -2 }),
            State::Wait(n) => State::Wait(n - 1),
            _ => {
                if g.x < px {
                    g.x += 1
                } else {
                    g.x -= 1
                }
                if g.x == px { State::Wait(9) } else { State::Chase }
            }
        };
    }
    guards.iter().filter(|g| g.state == State::Chase).count() as u8
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut random = Random(seed);
    let mut guards: [Guard; 16] = core::array::from_fn(|i| Guard {
        x: u16::from(random.next()) + 30,
        y: random.next(),
        state: if i % 5 == 4 { State::Dead } else { State::Wait(i as u8) },
        frame: 0,
    });
    let mut sum = 0_u16;
    for t in 0..200_u8 {
        sum += u16::from(update(&mut guards, 60 + u16::from(t), t / 2) + guards[3].frame);
    }
    sum
}
