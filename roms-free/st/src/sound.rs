//! `Dosound`, the bell and the key click.
//!
//! A sound is a list of commands, of which the system timer runs some fifty times a second. A byte below 128 is a register
//! and is followed by its value. 128 sets a variable, 129 sweeps a register with it, and the rest wait; a wait of 0 ends.

use crate::cpu::{At, Volatile, without_interrupts};
use crate::hardware::sound::{self, MIXER};
use crate::variables::CONSOLE_OPTIONS;

const SET_VARIABLE: u8 = 128;
const SWEEP: u8 = 129;
const END: [u8; 2] = [255, 0];
/// The mixer's other bits are the directions of the ports, which no sound may change.
const SOUND_SWITCHES: u8 = 0x3F;

pub const OPTION_CLICK: u8 = 1;
pub const OPTION_BELL: u8 = 4;

/// A tone on the first channel that dies away with the envelope.
const fn ping(period: u8, envelope: u16) -> [u8; 16] {
    let [high, low] = envelope.to_be_bytes();
    [0, period, 1, 0, MIXER, 0x3E, 8, 16, 11, low, 12, high, 13, 0, END[0], END[1]]
}

/// 2.4 kHz for half a second, and 2.1 kHz for a twentieth.
static BELL: [u8; 16] = ping(52, 4096);
static CLICK: [u8; 16] = ping(59, 384);

#[unsafe(export_name = "NEXT_SOUND_COMMAND")]
static NEXT_COMMAND: Volatile<u32> = Volatile::new(0);
static TICKS_TO_WAIT: Volatile<u8> = Volatile::new(0);
static VARIABLE: Volatile<u8> = Volatile::new(0);

/// Starts a list, unless there is none. Gives where the last one had got to.
pub fn play(list: Option<u32>) -> u32 {
    without_interrupts(|| {
        list.map_or(NEXT_COMMAND.get(), |list| {
            TICKS_TO_WAIT.set(0);
            NEXT_COMMAND.replace(list)
        })
    })
}

pub fn bell() {
    play((CONSOLE_OPTIONS.get() & OPTION_BELL != 0).then_some(BELL.as_ptr() as u32));
}

pub fn click() {
    if CONSOLE_OPTIONS.get() & OPTION_CLICK != 0 {
        play(Some(CLICK.as_ptr() as u32));
    }
}

#[inline]
pub fn tick() {
    if NEXT_COMMAND.get() != 0 {
        run_commands();
    }
}

#[inline(never)]
fn run_commands() {
    if TICKS_TO_WAIT.get() != 0 {
        return TICKS_TO_WAIT.set(TICKS_TO_WAIT.get() - 1);
    }
    loop {
        let command = NEXT_COMMAND.get();
        let byte = |offset| At::<u8>::new(command + offset).get();
        NEXT_COMMAND.set(command + 2);
        match byte(0) {
            MIXER => _ = sound::update(MIXER, |old| old & !SOUND_SWITCHES | byte(1) & SOUND_SWITCHES),
            register @ ..SET_VARIABLE => _ = sound::update(register, |_| byte(1)),
            SET_VARIABLE => VARIABLE.set(byte(1)),
            // Its register, its step and its last value. It takes a step each tick.
            SWEEP => {
                VARIABLE.set(VARIABLE.get().wrapping_add(byte(2)));
                sound::update(byte(1), |_| VARIABLE.get());
                return NEXT_COMMAND.set(if VARIABLE.get() == byte(3) { command + 4 } else { command });
            }
            _ if byte(1) == 0 => return NEXT_COMMAND.set(0),
            _ => return TICKS_TO_WAIT.set(byte(1)),
        }
    }
}
