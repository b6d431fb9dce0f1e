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
const WAVEFORMS: u8 = TRIANGLE | SAWTOOTH | PULSE | NOISE;

const PHASE_MASK: u64 = 0xff_ffff;
const TOP_BIT: u64 = 1 << 23;
/// The rise of this bit of the phase shifts the noise register, two cycles later.
const NOISE_CLOCK: u64 = 1 << 19;
const NOISE_DELAY: u64 = 2;
const NOISE_MASK: u32 = 0x7f_ffff;
/// The bits of the noise register that make the output, from its top bit down.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];
/// Held by the test bit for about this many cycles, the noise register fills with ones.
const NOISE_RESET_CYCLES: u64 = 100_000;
/// With no waveform selected, the last output lingers for about this long.
const OUTPUT_LIFE: u64 = 54_000;

#[derive(Clone)]
pub struct Oscillator {
    pub frequency: u16,
    pub pulse_width: u16,
    pub control: u8,
    phase: u64,
    /// The pulse is compared a cycle behind.
    previous_phase: u64,
    noise: u32,
    /// The rises of the noise clock that have yet to shift, a bit per cycle.
    shifts_due: u8,
    cycles_in_test: u64,
    lingering: u8,
    cycles_without_waveform: u64,
}

/// Whether the noise is selected along with another waveform, which then pulls the register's own bits low.
fn mixes_noise(control: u8) -> bool {
    control & NOISE != 0 && control & WAVEFORMS != NOISE
}

impl Oscillator {
    pub fn new() -> Self {
        Self {
            frequency: 0,
            pulse_width: 0,
            control: 0,
            phase: 0x55_5555,
            previous_phase: 0x55_5555,
            noise: NOISE_MASK - 1,
            shifts_due: 0,
            cycles_in_test: 0,
            lingering: 0,
            cycles_without_waveform: 0,
        }
    }

    /// `output` is what the voice puts out at this moment.
    pub fn write_control(&mut self, value: u8, output: u8) {
        if self.control & WAVEFORMS != 0 {
            (self.lingering, self.cycles_without_waveform) = (output, 0);
        }
        if value & TEST != 0 {
            (self.phase, self.shifts_due) = (0, 0);
        } else if self.control & TEST != 0 {
            if self.keeps_pulling(value) {
                self.pull_noise_down(output);
            }
            // Letting go of the test bit completes a shift, with the top bit taken as set.
            self.noise |= 1 << 22;
            self.shift_noise();
            self.cycles_in_test = 0;
        }
        self.control = value;
    }

    /// Whether a waveform pulls on the noise both before and after a write to the control register.
    fn keeps_pulling(&self, value: u8) -> bool {
        mixes_noise(self.control) && mixes_noise(value) && self.control & value & (TRIANGLE | SAWTOOTH) != 0
    }

    fn shift_noise(&mut self) {
        self.noise = (self.noise << 1 | (self.noise >> 22 ^ self.noise >> 17) & 1) & NOISE_MASK;
    }

    fn pull_noise_down(&mut self, output: u8) {
        self.noise &=
            !NOISE_TAPS.iter().rev().zip(0..).fold(0, |low, (tap, bit)| low | u32::from(!output >> bit & 1) << tap);
    }

    /// In how many cycles the top bit of the phase next rises, which is what synchronises the next voice.
    pub fn cycles_to_rise(&self) -> u64 {
        if self.frequency == 0 || self.control & TEST != 0 {
            return u64::MAX;
        }
        ((TOP_BIT.wrapping_sub(self.phase + 1) & PHASE_MASK) + 1).div_ceil(self.frequency.into())
    }

    pub fn run(&mut self, cycles: u64) {
        self.cycles_without_waveform += cycles;
        if self.control & TEST != 0 {
            self.previous_phase = self.phase;
            self.cycles_in_test += cycles;
            if self.cycles_in_test >= NOISE_RESET_CYCLES {
                self.noise = NOISE_MASK;
            }
            return;
        }
        let mut left = cycles;
        while left > 0 {
            let is_pulled = mixes_noise(self.control) && self.noise != 0 && self.frequency != 0;
            let is_plain = self.shifts_due == 0 && !is_pulled;
            if is_plain && left > NOISE_DELAY + 1 {
                self.skip(left - NOISE_DELAY - 1);
                left = NOISE_DELAY + 1;
            }
            self.tick();
            left -= 1;
        }
    }

    fn noise_clocks(&self, cycles: u64) -> u64 {
        let rises = |phase: u64| (phase + NOISE_CLOCK) / (2 * NOISE_CLOCK);
        rises(self.phase + cycles * u64::from(self.frequency)) - rises(self.phase)
    }

    /// Many cycles at once. At least the noise's delay must follow before anyone looks.
    fn skip(&mut self, cycles: u64) {
        // The register repeats with this period.
        (0..self.noise_clocks(cycles) % u64::from(NOISE_MASK)).for_each(|_| self.shift_noise());
        self.advance(cycles);
    }

    fn advance(&mut self, cycles: u64) {
        // The sawtooth's top bit is the accumulator's own, so a waveform that pulls one low clears the other.
        let is_pulled = self.control & SAWTOOTH != 0 && self.control & WAVEFORMS != SAWTOOTH;
        self.previous_phase = self.phase;
        self.phase =
            (self.phase + cycles * u64::from(self.frequency)) & if is_pulled { TOP_BIT - 1 } else { PHASE_MASK };
    }

    fn tick(&mut self) {
        if self.shifts_due & 1 != 0 {
            self.shift_noise();
        }
        self.shifts_due = self.shifts_due >> 1 | (self.noise_clocks(1) as u8) << (NOISE_DELAY - 1);
        self.advance(1);
        if mixes_noise(self.control) {
            self.pull_noise_down(self.waveform(0));
        }
    }

    pub fn synchronise(&mut self) {
        self.phase = 0;
    }

    /// The top eight bits of the waveform.
    pub fn output(&self, modulator: &Self) -> u8 {
        self.waveform(if self.control & (RING | SAWTOOTH) == RING { !modulator.phase } else { 0 })
    }

    /// Selected waveforms pull each other's bits low. The top bit of `ring` turns the triangle over.
    fn waveform(&self, ring: u64) -> u8 {
        let falling = (self.phase ^ ring) & TOP_BIT != 0;
        let high = self.control & TEST != 0 || self.previous_phase >> 12 >= u64::from(self.pulse_width & 0xfff);
        let waveforms = [
            (TRIANGLE, (if falling { !self.phase } else { self.phase } >> 15) as u8),
            (SAWTOOTH, (self.phase >> 16) as u8),
            (PULSE, if high { 0xff } else { 0 }),
            (NOISE, NOISE_TAPS.iter().fold(0, |bits, tap| bits << 1 | (self.noise >> tap & 1) as u8)),
        ];
        let selected = waveforms.into_iter().filter(|(bit, _)| self.control & bit != 0).map(|(_, level)| level);
        selected.reduce(|a, b| a & b).unwrap_or(if self.cycles_without_waveform < OUTPUT_LIFE {
            self.lingering
        } else {
            0
        })
    }
}
