//! The debugger's tests find their lines by the comments at the ends.

#![no_std]
#![no_main]
#![allow(dead_code)]

use core::hint::black_box;

petri_guest::entry!(main);

enum Mood {
    Calm,
    Angry(u8),
}

struct Player {
    x: i16,
    name: &'static str,
    mood: Mood,
    prize: Option<u16>,
}

static mut PLAYER: Player = Player { x: -3, name: "Ada", mood: Mood::Calm, prize: None };
static mut TABLE: [u16; 4] = [10, 20, 30, 40];
static mut SCORE: u16 = 0;

#[inline(always)]
fn reward(points: u16) {
    unsafe { SCORE += points }; // scoring
}

#[inline(never)]
fn turn(player: &mut Player, round: u8) -> u16 {
    let stride = i16::from(black_box(round)) * 3; // turning
    player.x += stride; // moving
    if round == 2 {
        player.mood = Mood::Angry(round); // angering
        black_box(&mut *player);
        reward(500); // rewarding
    }
    player.prize = Some(u16::from(round) + 300);
    black_box(stride as u16)
}

fn main() -> u8 {
    for round in 0..black_box(4u8) {
        let stride = turn(black_box(unsafe { &mut *black_box(&raw mut PLAYER) }), round); // calling
        unsafe { (*black_box(&raw mut TABLE))[usize::from(round & 3)] = stride }; // noting
    }
    petri_guest::println!("done"); // ending
    unsafe { (SCORE / 100) as u8 }
}
