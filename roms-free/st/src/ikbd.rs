//! Bytes from the keyboard processor, gathered into packets and handed to the vectors that `Kbdvbase` gives.

use crate::cpu::{Volatile, address_of, call_routine, do_nothing};
use crate::hardware::{Acia, mfp};
use crate::keyboard;

/// Receive interrupts, eight bits, one stop bit, and the clock divided by 64 or by 16.
const KEYBOARD_CONTROL: u8 = 0x96;
const MIDI_CONTROL: u8 = 0x95;

const STATUS_PACKET: u8 = 0xF6;
const RELATIVE_MOUSE_PACKETS: core::ops::Range<u8> = 0xF8..0xFC;
const CLOCK_PACKET: u8 = 0xFC;
const JOYSTICKS_PACKET: u8 = 0xFD;
const JOYSTICK_0_PACKET: u8 = 0xFE;
/// Lengths with the header, from `STATUS_PACKET` on.
const PACKET_LENGTHS: [u8; 10] = [8, 6, 3, 3, 3, 3, 7, 3, 2, 2];

/// In the order that TOS documents.
#[repr(C)]
pub struct Vectors {
    midi: Volatile<u32>,
    keyboard_error: Volatile<u32>,
    midi_error: Volatile<u32>,
    status: Volatile<u32>,
    pub mouse: Volatile<u32>,
    clock: Volatile<u32>,
    joystick: Volatile<u32>,
    midi_system: Volatile<u32>,
    keyboard_system: Volatile<u32>,
    /// How much of a packet has come; 0 between packets.
    received: Volatile<u8>,
}

#[unsafe(export_name = "KEYBOARD_VECTORS")]
pub static VECTORS: Vectors = Vectors {
    midi: Volatile::new(0),
    keyboard_error: Volatile::new(0),
    midi_error: Volatile::new(0),
    status: Volatile::new(0),
    mouse: Volatile::new(0),
    clock: Volatile::new(0),
    joystick: Volatile::new(0),
    midi_system: Volatile::new(0),
    keyboard_system: Volatile::new(0),
    received: Volatile::new(0),
};

/// Programs may read a packet by words.
#[repr(align(2))]
struct Packet([Volatile<u8>; 8]);

static HEADER: Volatile<u8> = Volatile::new(0);
static PACKET: Packet = Packet([const { Volatile::new(0) }; _]);
/// The last header, then both joysticks.
static JOYSTICKS: Packet = Packet([const { Volatile::new(0) }; _]);

pub fn start() {
    let Vectors { midi, keyboard_error, midi_error, status, mouse, clock, joystick, .. } = &VECTORS;
    for vector in [midi, keyboard_error, midi_error, status, mouse, clock, joystick] {
        vector.set(address_of!(do_nothing));
    }
    VECTORS.midi_system.set(address_of!(serve_midi));
    VECTORS.keyboard_system.set(address_of!(serve_keyboard));
    Acia::MIDI.start(MIDI_CONTROL);
    Acia::KEYBOARD.start(KEYBOARD_CONTROL);
}

/// The two ACIAs share a pin, which must rise before it can interrupt again.
#[unsafe(no_mangle)]
extern "C" fn serve_acias() {
    while mfp::PINS.get() & mfp::ACIA_PIN == 0 {
        call_routine(VECTORS.midi_system.get(), 0);
        call_routine(VECTORS.keyboard_system.get(), 0);
    }
}

extern "C" fn serve_midi() {
    if let Some(byte) = Acia::MIDI.receive() {
        call_routine(VECTORS.midi.get(), byte.into());
    }
}

extern "C" fn serve_keyboard() {
    let Some(byte) = Acia::KEYBOARD.receive() else { return };
    let received = VECTORS.received.get();
    if received == 0 && byte < STATUS_PACKET {
        return keyboard::notice(byte);
    }
    if received == 0 {
        HEADER.set(byte);
    }
    // Only a relative mouse packet is handed on with its header.
    let header = HEADER.get();
    let place = if RELATIVE_MOUSE_PACKETS.contains(&header) { received } else { received.saturating_sub(1) };
    PACKET.0[usize::from(place)].set(byte);
    if received + 1 < PACKET_LENGTHS[usize::from(header - STATUS_PACKET)] {
        return VECTORS.received.set(received + 1);
    }
    VECTORS.received.set(0);
    let (vector, packet) = match header {
        STATUS_PACKET => (&VECTORS.status, &PACKET),
        CLOCK_PACKET => (&VECTORS.clock, &PACKET),
        JOYSTICKS_PACKET => (&VECTORS.joystick, &PACKET),
        JOYSTICK_0_PACKET.. => {
            JOYSTICKS.0[0].set(header);
            JOYSTICKS.0[usize::from(header - JOYSTICK_0_PACKET) + 1].set(byte);
            (&VECTORS.joystick, &JOYSTICKS)
        }
        _ => (&VECTORS.mouse, &PACKET),
    };
    call_routine(vector.get(), packet.0[0].address());
}
