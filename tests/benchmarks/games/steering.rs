//! Cars that turn and speed up, in fixed point with a table of sines.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

const SINES: [i8; 16] = [0, 24, 45, 59, 64, 59, 45, 24, 0, -24, -45, -59, -64, -59, -45, -24];

#[derive(Clone, Copy, Default)]
struct Vector {
    x: i16,
    y: i16,
}

#[derive(Clone, Copy, Default)]
struct Car {
    at: Vector,
    angle: u8,
    speed: u8,
    gate: u8,
    laps: u8,
}

const GATES: [Vector; 4] =
    [Vector { x: 4000, y: 500 }, Vector { x: 4500, y: 3000 }, Vector { x: 600, y: 2800 }, Vector { x: 400, y: 400 }];

fn drive(car: &mut Car) {
    let gate = GATES[usize::from(car.gate)];
    let (dx, dy) = ((gate.x - car.at.x) >> 6, (gate.y - car.at.y) >> 6);
    let (sin, cos) =
        (i16::from(SINES[usize::from(car.angle >> 4)]), i16::from(SINES[usize::from(car.angle.wrapping_add(64) >> 4)]));
    let side = cos * dy - sin * dx;
    car.angle = car.angle.wrapping_add_signed((side / 64).clamp(-12, 12) as i8);
    car.speed = if side.abs() > 1500 { car.speed - car.speed / 8 } else { (car.speed + 3).min(120) };
    car.at.x += (cos * i16::from(car.speed)) >> 6;
    car.at.y += (sin * i16::from(car.speed)) >> 6;
    if dx.abs() + dy.abs() < 8 {
        car.gate = (car.gate + 1) % 4;
        car.laps += 1;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut cars) = (Random(seed), [Car::default(); 4]);
    cars.iter_mut().for_each(|car| car.angle = random.next());
    for _ in 0..100 {
        cars.iter_mut().for_each(drive);
    }
    cars.iter().fold(0, |sum: u16, car| sum.wrapping_add((car.at.x ^ car.at.y) as u16).wrapping_add(car.laps.into()))
}
