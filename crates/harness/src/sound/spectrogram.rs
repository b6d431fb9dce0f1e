//! Sound as a picture: time goes right, and pitch up by octaves.

use super::spectrum::{SHORT, Window};
use crate::picture::Bitmap;

const WIDTH: usize = 1024;
const HEIGHT: usize = 256;
const LOWEST_HERTZ: f32 = 40.0;
const HIGHEST_HERTZ: f32 = 16_000.0;
/// The brightest colour is for one voice at its loudest, and black for this many decibels less.
const BRIGHTEST_AMPLITUDE: f32 = 8192.0;
const RANGE: f32 = 63.0;
const COLOURS: [[f32; 3]; 5] =
    [[0., 0., 0.], [70., 20., 120.], [200., 50., 80.], [250., 160., 20.], [255., 255., 210.]];

/// The width stands for `length` samples, so that two pictures can share a scale.
pub fn spectrogram(samples: &[i16], length: usize) -> Bitmap {
    let (window, mut pixels) = (Window::new(SHORT), vec![0; WIDTH * HEIGHT]);
    let hertz = |y: usize| HIGHEST_HERTZ * (LOWEST_HERTZ / HIGHEST_HERTZ).powf(y as f32 / HEIGHT as f32);
    for x in 0..WIDTH {
        let spectrum = window.spectrum(samples, (x as u64 * length as u64 / WIDTH as u64) as usize);
        for y in 0..HEIGHT {
            let power = spectrum.between(hertz(y + 1), hertz(y)).iter().copied().fold(0.0, f32::max);
            pixels[y * WIDTH + x] = colour((10.0 * (power / BRIGHTEST_AMPLITUDE.powi(2)).log10()).round());
        }
    }
    Bitmap::new(WIDTH, HEIGHT, pixels)
}

fn colour(decibels: f32) -> u32 {
    let place = (1.0 + decibels / RANGE).clamp(0.0, 0.999) * (COLOURS.len() - 1) as f32;
    let (from, to) = (COLOURS[place as usize], COLOURS[place as usize + 1]);
    from.into_iter().zip(to).fold(0, |colour, (from, to)| colour << 8 | (from + (to - from) * place.fract()) as u32)
}
