//! Updating an array of structs.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut particles = [Particle::default(); 50];
    for (particle, n) in particles.iter_mut().zip(seed..) {
        *particle = Particle { x: n as i16 * 6, y: n as i16 * 3, dx: (n & 7) as i8 - 3, dy: (n & 3) as i8 + 1 };
    }
    for _ in 0..40 {
        for particle in &mut particles {
            particle.x += i16::from(particle.dx);
            particle.y += i16::from(particle.dy);
            if particle.x < 0 || particle.x > 319 {
                particle.dx = -particle.dx;
            }
            if particle.y < 0 || particle.y > 199 {
                particle.dy = -particle.dy;
            }
        }
    }
    particles.iter().fold(0, |sum: u16, particle| sum.wrapping_add((particle.x ^ particle.y) as u16))
}

#[derive(Clone, Copy, Default)]
struct Particle {
    x: i16,
    y: i16,
    dx: i8,
    dy: i8,
}
