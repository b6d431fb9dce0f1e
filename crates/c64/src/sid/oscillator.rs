//! A voice's phase accumulator and noise register, and the waveforms made from them.

// Bits of the control register.
pub const GATE: u8 = 0x01;
pub const SYNC: u8 = 0x02;
const RING: u8 = 0x04;
const TEST: u8 = 0x08;
const TRIANGLE: u8 = 0x10;
const SAWTOOTH: u8 = 0x20;
const PULSE: u8 = 0x40;
const NOISE: u8 = 0x80;

const PHASE_MASK: u64 = 0xff_ffff;
const TOP_BIT: u64 = 1 << 23;
/// The rise of this bit of the phase shifts the noise register.
const NOISE_CLOCK: u64 = 1 << 19;
const NOISE_MASK: u32 = 0x7f_ffff;
/// The bits of the noise register that make the output, from its top bit down.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// Held by the test bit for this many cycles, the noise register fills with ones.
const NOISE_RESET_CYCLES: u64 = 0x8000;

#[derive(Clone)]
pub struct Oscillator {
    pub frequency: u16,
    pub pulse_width: u16,
    pub control: u8,
    phase: u64,
    noise: u32,
    cycles_in_test: u64,
}

impl Oscillator {
    pub fn new() -> Self {
        Self { frequency: 0, pulse_width: 0, control: 0, phase: 0x55_5555, noise: NOISE_MASK - 1, cycles_in_test: 0 }
    }

    pub fn write_control(&mut self, value: u8) {
        if value & TEST != 0 {
            self.phase = 0;
        } else if self.control & TEST != 0 {
            // Letting go of the test bit completes a shift, with the top bit taken as set.
            self.noise |= 1 << 22;
            self.shift_noise();
            self.cycles_in_test = 0;
        }
        self.control = value;
    }

    fn shift_noise(&mut self) {
        self.noise = (self.noise << 1 | (self.noise >> 22 ^ self.noise >> 17) & 1) & NOISE_MASK;
    }

    /// In how many cycles the top bit of the phase next rises, which is what synchronises the next voice.
    pub fn cycles_to_rise(&self) -> u64 {
        if self.frequency == 0 || self.control & TEST != 0 {
            return u64::MAX;
        }
        ((TOP_BIT.wrapping_sub(self.phase + 1) & PHASE_MASK) + 1).div_ceil(self.frequency.into())
    }

    pub fn run(&mut self, cycles: u64) {
        if self.control & TEST != 0 {
            self.cycles_in_test += cycles;
            if self.cycles_in_test >= NOISE_RESET_CYCLES {
                self.noise = NOISE_MASK;
            }
            return;
        }
        let end = self.phase + cycles * u64::from(self.frequency);
        let rises = |phase: u64| (phase + NOISE_CLOCK) / (2 * NOISE_CLOCK);
        // The register repeats with this period.
        for _ in 0..(rises(end) - rises(self.phase)) % u64::from(NOISE_MASK) {
            self.shift_noise();
        }
        self.phase = end & PHASE_MASK;
    }

    pub fn synchronise(&mut self) {
        self.phase = 0;
    }

    /// The top eight bits of the waveform. Selected waveforms pull each other's bits low.
    pub fn output(&self, modulator: &Self) -> u8 {
        let ring = if self.control & (RING | SAWTOOTH) == RING { !modulator.phase } else { 0 };
        let falling = (self.phase ^ ring) & TOP_BIT != 0;
        let high = self.control & TEST != 0 || self.phase >> 12 >= u64::from(self.pulse_width & 0xfff);
        let waveforms = [
            (TRIANGLE, (if falling { !self.phase } else { self.phase } >> 15) as u8),
            (SAWTOOTH, (self.phase >> 16) as u8),
            (PULSE, if high { 0xff } else { 0 }),
            (NOISE, NOISE_TAPS.iter().fold(0, |bits, tap| bits << 1 | (self.noise >> tap & 1) as u8)),
        ];
        let selected = waveforms.into_iter().filter(|(bit, _)| self.control & bit != 0);
        selected.map(|(_, level)| level).reduce(|a, b| a & b).unwrap_or(0)
    }
}
