//! An array of structs.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

#[derive(Clone, Copy, Debug)]
struct Particle {
    position: [i16; 2],
    speed: [i8; 2],
    life: u8,
}

fn main() {
    let mut particles: [Particle; 70] =
        core::array::from_fn(|n| Particle { position: [n as i16 * 9, 0], speed: [n as i8 - 35, 3], life: n as u8 });
    for _ in 0..black_box(20) {
        for particle in black_box(&mut particles).iter_mut().filter(|particle| particle.life > 0) {
            (0..2).for_each(|axis| particle.position[axis] += i16::from(particle.speed[axis]));
            (particle.speed[1], particle.life) = (particle.speed[1] - 1, particle.life - 1);
        }
    }
    println!("{:?}\n{:?}", particles[5], particles[69]);
}
