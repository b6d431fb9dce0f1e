//! Measuring sound. The conformance suites use it too.

use std::f64::consts::TAU;

use petri_machine::SAMPLE_RATE;

pub fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

pub fn rms(samples: &[f64]) -> f64 {
    (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64).sqrt()
}

fn windowed(samples: &[f64]) -> impl Iterator<Item = f64> {
    let blackman = |turn: f64| 0.42 - 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
    samples.iter().enumerate().map(move |(index, sample)| sample * blackman(TAU * index as f64 / samples.len() as f64))
}

/// From 0 to half the sample rate.
pub fn power_spectrum(samples: &[f64]) -> Vec<f64> {
    let mut bins: Vec<_> = windowed(samples).map(rustfft::num_complex::Complex::from).collect();
    rustfft::FftPlanner::new().plan_fft_forward(bins.len()).process(&mut bins);
    bins[..samples.len() / 2].iter().map(|bin| bin.norm_sqr()).collect()
}

/// The strength of one frequency.
pub fn level_at(samples: &[f64], hertz: f64) -> f64 {
    let angle = |index: usize| TAU * hertz * index as f64 / f64::from(SAMPLE_RATE);
    let part = |wave: fn(f64) -> f64| {
        windowed(samples).enumerate().map(|(index, sample)| sample * wave(angle(index))).sum::<f64>()
    };
    part(f64::sin).hypot(part(f64::cos))
}

/// The strongest frequency, from a parabola through the logarithms of the top three bins.
pub fn pitch(samples: &[f64]) -> f64 {
    let spectrum = power_spectrum(samples);
    let top = (3..spectrum.len() - 1).max_by(|&a, &b| spectrum[a].total_cmp(&spectrum[b])).unwrap();
    let [below, at, above] = [top - 1, top, top + 1].map(|bin| spectrum[bin].ln());
    (top as f64 + (below - above) / (2.0 * (below - 2.0 * at + above))) * f64::from(SAMPLE_RATE) / samples.len() as f64
}
