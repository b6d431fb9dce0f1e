//! A voice's attack, decay, sustain and release.

/// Cycles between steps, for each rate.
const PERIODS: [u64; 16] = [9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251];
/// The rate counter is compared for equality, so a period that is shortened too late waits for it to come round.
const COUNTER_PERIOD: u64 = 0x7fff;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    Attack,
    DecaySustain,
    #[default]
    Release,
}

#[derive(Clone, Default)]
pub struct Envelope {
    pub attack_decay: u8,
    pub sustain_release: u8,
    pub level: u8,
    phase: Phase,
    rate_counter: u64,
    /// Falling levels let this many steps pass between changes, which bends the line into an exponential.
    steps_to_pass: u8,
    steps_passed: u8,
    /// At zero it stays until the next attack.
    moving: bool,
}

impl Envelope {
    pub fn set_gate(&mut self, open: bool) {
        if !open {
            self.phase = Phase::Release;
        } else if self.phase == Phase::Release {
            self.phase = Phase::Attack;
            self.moving = true;
        }
    }

    fn period(&self) -> u64 {
        PERIODS[usize::from(match self.phase {
            Phase::Attack => self.attack_decay >> 4,
            Phase::DecaySustain => self.attack_decay & 0x0f,
            Phase::Release => self.sustain_release & 0x0f,
        })]
    }

    fn is_resting(&self) -> bool {
        !self.moving || self.phase == Phase::DecaySustain && self.level == (self.sustain_release >> 4) * 0x11
    }

    pub fn run(&mut self, mut cycles: u64) {
        loop {
            let wait = (self.period() + COUNTER_PERIOD - 1 - self.rate_counter) % COUNTER_PERIOD + 1;
            if cycles < wait {
                return self.rate_counter = (self.rate_counter + cycles) % COUNTER_PERIOD;
            }
            cycles -= wait;
            self.rate_counter = 0;
            if self.is_resting() {
                cycles %= self.period();
            } else {
                self.step();
            }
        }
    }

    fn step(&mut self) {
        if self.phase == Phase::Attack {
            self.level = self.level.wrapping_add(1);
            if self.level == 0xff {
                self.phase = Phase::DecaySustain;
            }
        } else if self.steps_passed < self.steps_to_pass {
            return self.steps_passed += 1;
        } else {
            self.level = self.level.wrapping_sub(1);
        }
        self.steps_passed = 0;
        self.moving = self.level != 0;
        self.steps_to_pass = match self.level {
            0xff | 0x00 => 0,
            0x5d => 1,
            0x36 => 3,
            0x1a => 7,
            0x0e => 15,
            0x06 => 29,
            _ => self.steps_to_pass,
        };
    }
}
