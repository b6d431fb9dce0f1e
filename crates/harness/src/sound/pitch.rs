//! The pitch of a steady sound.

use std::ops::RangeInclusive;

use petri_machine::SAMPLE_RATE;

use super::spectrum::{Window, power_ratio};

/// A quarter of a second.
pub const PITCH_SAMPLES: usize = SAMPLE_RATE as usize / 4;
/// What people hear, in hertz.
pub const PITCHES: RangeInclusive<f32> = 20.0..=20_000.0;

/// A fundamental may be this many decibels below the strongest partial, as a filter leaves it. The window's own side
/// lobes start at 31.
const FUNDAMENTAL_RANGE: f32 = 24.0;
/// The share of the power that must lie at its multiples. Noise has a few per cent there.
const HARMONIC_SHARE: f32 = 0.5;
/// The window spreads a partial this many hertz each way.
const SPREAD: f32 = 8.0;
/// A slight vibrato spreads it by this part of its pitch.
const WOBBLE: f32 = 0.01;
/// Only so many multiples count, or those of a low pitch would cover everything. A sawtooth has 96% of its power in them.
const HARMONICS: u8 = 16;

/// The lowest partial whose multiples make up most of the sound.
pub fn pitch(samples: &[i16]) -> Option<f32> {
    if !super::is_audible(samples) {
        return None;
    }
    let spectrum = Window::new(samples.len()).spectrum(samples, samples.len() / 2);
    let heard = spectrum.between(PITCHES.start() - SPREAD, *PITCHES.end());
    let (strongest, total) = (heard.iter().copied().fold(0.0, f32::max), heard.iter().sum::<f32>());
    let harmonic_power = |hertz: f32| -> f32 {
        let multiples = (1..=HARMONICS).map(|number| f32::from(number) * hertz).filter(|hertz| PITCHES.contains(hertz));
        let reach = |multiple: f32| (SPREAD + WOBBLE * multiple).min(hertz / 2.0);
        multiples.flat_map(|multiple| spectrum.between(multiple - reach(multiple), multiple + reach(multiple))).sum()
    };
    let mut candidates = spectrum.peaks(strongest / power_ratio(FUNDAMENTAL_RANGE)).map(|partial| partial.hertz);
    candidates.find(|&hertz| PITCHES.contains(&hertz) && harmonic_power(hertz) >= HARMONIC_SHARE * total)
}
