//! The spectrum of a stretch of sound, and its peaks.

use std::f32::consts::TAU;

use petri_machine::SAMPLE_RATE;

/// A twelfth of a second: short enough to tell quick notes apart, and long enough for low ones.
pub const SHORT: usize = 4096;
pub const LONG: usize = 16_384;

/// A sine wave that is part of a sound.
#[derive(Clone, Copy, Debug)]
pub struct Partial {
    pub hertz: f32,
    /// Its amplitude squared, in the units of a sample.
    pub power: f32,
}

/// The power in each bin, scaled so that a sine wave's peak is its amplitude squared.
pub struct Spectrum(pub Vec<f32>);

/// A Hann window, with that scale in it.
pub struct Window(Vec<f32>);

impl Window {
    /// It is at most [`LONG`].
    pub fn new(length: usize) -> Self {
        Self(
            (0..length)
                .map(|at| 2.0 * (1.0 - (TAU * (at as f32 + 0.5) / length as f32).cos()) / length as f32)
                .collect(),
        )
    }

    /// The spectrum around a sample. Beyond its ends, the sound is silent.
    pub fn spectrum(&self, samples: &[i16], middle: usize) -> Spectrum {
        let sample = |at: usize| (middle + at).checked_sub(self.0.len() / 2).and_then(|at| samples.get(at));
        let mut input: Vec<_> =
            self.0.iter().enumerate().map(|(at, weight)| weight * f32::from(*sample(at).unwrap_or(&0))).collect();
        input.resize(if input.len() > SHORT { LONG } else { SHORT }, 0.0);
        let bins = match input.first_chunk_mut() {
            Some(long) => &microfft::real::rfft_16384(long)[..],
            None => input.first_chunk_mut().map_or(&[][..], |short| &microfft::real::rfft_4096(short)[..]),
        };
        Spectrum(bins.iter().map(|bin| bin.norm_sqr()).collect())
    }
}

pub fn power_ratio(decibels: f32) -> f32 {
    10f32.powf(decibels / 10.0)
}

impl Spectrum {
    pub fn bin_hertz(&self) -> f32 {
        SAMPLE_RATE as f32 / (2 * self.0.len()) as f32
    }

    /// The bins from one pitch to another; at least one.
    pub fn between(&self, low: f32, high: f32) -> &[f32] {
        let [low, high] = [low, high].map(|hertz| ((hertz / self.bin_hertz()).round() as usize).min(self.0.len() - 1));
        &self.0[low..high.max(low + 1)]
    }

    /// Each local maximum above a power, placed by the parabola through its three levels. The lowest comes first.
    pub fn peaks(&self, floor: f32) -> impl Iterator<Item = Partial> {
        let is_peak = move |three: &[f32]| three[1] > floor && three[1] > three[0] && three[1] >= three[2];
        self.0.windows(3).zip(1..).filter(move |(three, _)| is_peak(three)).map(|(three, bin)| {
            let [left, middle, right] = [0, 1, 2].map(|at| three[at].max(f32::MIN_POSITIVE).ln());
            let offset = 0.5 * (left - right) / (left - 2.0 * middle + right).min(-f32::EPSILON);
            Partial {
                hertz: (bin as f32 + offset) * self.bin_hertz(),
                power: (middle - 0.25 * (left - right) * offset).exp(),
            }
        })
    }
}
