//! The 6581 sound chip, as far as a program can read it: voice 3's oscillator and envelope, and through ring
//! modulation and synchronisation the other two voices. It makes no sound.

mod envelope;
mod oscillator;

use envelope::Envelope;
use oscillator::{GATE, Oscillator, SYNC};

const REGISTERS_PER_VOICE: u8 = 7;
const PADDLE_X: u8 = 0x19;
const PADDLE_Y: u8 = 0x1a;
const OSCILLATOR_3: u8 = 0x1b;
const ENVELOPE_3: u8 = 0x1c;
/// Write-only registers read as the last byte that the chip saw, for about this many cycles.
const BUS_CHARGE_LIFE: u64 = 0x1d00;

#[derive(Clone)]
pub struct Sid {
    /// The cycle up to which it has been run.
    clock: u64,
    oscillators: [Oscillator; 3],
    envelopes: [Envelope; 3],
    last_byte: u8,
    last_byte_fades: u64,
}

/// The voice that synchronises and modulates a voice.
fn source(voice: usize) -> usize {
    (voice + 2) % 3
}

impl Sid {
    pub fn new() -> Self {
        let oscillators = std::array::from_fn(|_| Oscillator::new());
        Self { clock: 0, oscillators, envelopes: Default::default(), last_byte: 0, last_byte_fades: 0 }
    }

    fn run_to(&mut self, now: u64) {
        self.envelopes.iter_mut().for_each(|envelope| envelope.run(now - self.clock));
        while self.clock < now {
            let resets: [u64; 3] = std::array::from_fn(|voice| match self.oscillators[voice].control & SYNC {
                0 => u64::MAX,
                _ => self.oscillators[source(voice)].cycles_to_rise(),
            });
            let cycles = resets.into_iter().fold(now - self.clock, u64::min);
            for (voice, oscillator) in self.oscillators.iter_mut().enumerate() {
                oscillator.run(cycles);
                // A source that is itself reset in this cycle never shows its rise.
                if resets[voice] == cycles && resets[source(voice)] != cycles {
                    oscillator.synchronise();
                }
            }
            self.clock += cycles;
        }
    }

    fn output(&self, voice: usize) -> u8 {
        self.oscillators[voice].output(&self.oscillators[source(voice)])
    }

    pub fn read(&mut self, register: u8, now: u64) -> u8 {
        self.run_to(now);
        let value = match register {
            PADDLE_X | PADDLE_Y => 0xff,
            OSCILLATOR_3 => self.output(2),
            ENVELOPE_3 => self.envelopes[2].level,
            _ => return if now < self.last_byte_fades { self.last_byte } else { 0 },
        };
        (self.last_byte, self.last_byte_fades) = (value, now + BUS_CHARGE_LIFE);
        value
    }

    pub fn write(&mut self, register: u8, value: u8, now: u64) {
        (self.last_byte, self.last_byte_fades) = (value, now + BUS_CHARGE_LIFE);
        let voice = usize::from(register / REGISTERS_PER_VOICE);
        if voice >= self.oscillators.len() {
            return; // The filter and the volume shape only the sound.
        }
        self.run_to(now);
        let output = self.output(voice);
        let (oscillator, envelope) = (&mut self.oscillators[voice], &mut self.envelopes[voice]);
        let word = u16::from(value);
        match register % REGISTERS_PER_VOICE {
            0 => oscillator.frequency = oscillator.frequency & 0xff00 | word,
            1 => oscillator.frequency = oscillator.frequency & 0x00ff | word << 8,
            2 => oscillator.pulse_width = oscillator.pulse_width & 0xff00 | word,
            3 => oscillator.pulse_width = oscillator.pulse_width & 0x00ff | word << 8,
            4 => {
                oscillator.write_control(value, output);
                envelope.set_gate(value & GATE != 0);
            }
            5 => envelope.attack_decay = value,
            _ => envelope.sustain_release = value,
        }
    }

    /// The chip's state in words, for the debugger.
    pub fn describe(mut self, now: u64) -> String {
        self.run_to(now);
        let voices = self.oscillators.iter().zip(&self.envelopes).zip(1..).map(|((oscillator, envelope), number)| {
            let Oscillator { frequency, control, .. } = oscillator;
            format!("voice {number}: frequency ${frequency:04X}, control ${control:02X}, envelope {}", envelope.level)
        });
        voices.collect::<Vec<_>>().join("\n")
    }
}
