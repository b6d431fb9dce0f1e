//! Sound as a listener takes it: whether there is any, its pitch, and whether two are the same.

mod compare;
mod pitch;
mod spectrogram;
mod spectrum;
mod wav;

pub use compare::difference;
pub use pitch::{PITCH_SAMPLES, PITCHES, pitch};
pub use spectrogram::spectrogram;
pub use wav::{WavWriter, decode, encode, read};

/// A swing of less than this is 60 dB below full scale, and half of what either chip makes at its lowest volume.
const AUDIBLE_SWING: f32 = 32.0;
/// The part of its level by which a machine's coupling capacitor charges in a sample.
const COUPLING: f32 = 1.0 / 512.0;

/// Whether the chip's own output has moved. The capacitor's effect is undone first, since what it makes of a new
/// offset takes some frames to die away, and is no sound.
pub fn is_audible(samples: &[i16]) -> bool {
    let levels = samples.iter().map(|&sample| f32::from(sample)).scan(0.0, |charge, sample| {
        let level = sample + *charge;
        *charge += COUPLING * sample;
        Some(level)
    });
    let (lowest, highest) = levels.fold((f32::MAX, f32::MIN), |(low, high), level| (low.min(level), high.max(level)));
    highest - lowest >= AUDIBLE_SWING
}

#[cfg(test)]
mod tests {
    use petri_machine::Resampler;

    use super::*;

    const CLOCK: u32 = 1_000_000;
    const FRAME: u32 = CLOCK / 50;

    /// Square waves, each with its pitch and the frames in which it starts and ends.
    fn play(notes: &[(f32, u32, u32)], frames: u32) -> Vec<i16> {
        let mut resampler = Resampler::new(CLOCK);
        for cycle in (0..frames * FRAME).step_by(4) {
            let sounding = notes.iter().filter(|&&(_, start, end)| (start * FRAME..end * FRAME).contains(&cycle));
            let high = sounding.filter(|note| (f64::from(note.0) * f64::from(cycle) / f64::from(CLOCK)).fract() < 0.5);
            resampler.hold(6000 * high.count() as i32, 4);
        }
        resampler.take_samples()
    }

    const TUNE: [(f32, u32, u32); 5] =
        [(523.3, 5, 15), (659.3, 15, 25), (784.0, 25, 35), (1046.5, 35, 55), (110.0, 5, 55)];

    #[test]
    fn a_note_is_audible_and_the_offset_that_it_leaves_is_not() {
        let samples = play(&[(440.0, 1, 3), (0.0, 4, 9)], 7);
        assert_eq!(
            samples.chunks(960).map(is_audible).collect::<Vec<_>>(),
            [false, true, true, true, true, false, false]
        );
    }

    #[test]
    fn the_pitch_is_found_across_the_range_and_not_in_silence_or_noise() {
        for hertz in [31.0, 55.0, 440.0, 1234.5, 7777.0, 12_345.0] {
            let found = pitch(&play(&[(hertz, 0, 20)], 20)[7200..]).unwrap();
            assert!((found / hertz - 1.0).abs() < 0.002, "{found} for {hertz}");
        }
        let noise =
            std::iter::successors(Some(1u32), |seed| Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
        assert_eq!(pitch(&noise.map(|seed| (seed >> 18) as i16 - 8192).take(PITCH_SAMPLES).collect::<Vec<_>>()), None);
        assert_eq!(pitch(&[0; PITCH_SAMPLES]), None);
    }

    #[test]
    fn another_filter_level_or_a_frame_of_delay_is_the_same_sound() {
        let golden = play(&TUNE, 60);
        let duller = golden.iter().scan(0.0, |level, &sample| {
            *level += 0.25 * (f32::from(sample) - *level);
            Some((0.7 * *level) as i16)
        });
        assert_eq!(difference(&golden, &duller.collect::<Vec<_>>()), None);
        assert_eq!(difference(&golden, &play(&TUNE.map(|(hertz, start, end)| (hertz, start + 1, end + 1)), 61)), None);
    }

    #[test]
    fn a_wrong_note_a_missing_voice_and_a_late_start_are_not() {
        let golden = play(&TUNE, 60);
        for note in 0..TUNE.len() {
            let (mut wrong, mut missing) = (TUNE, TUNE.to_vec());
            wrong[note].0 *= 1.0595;
            missing.remove(note);
            assert!(difference(&golden, &play(&wrong, 60)).is_some(), "note {note} a semitone up");
            assert!(difference(&golden, &play(&missing, 60)).is_some(), "note {note} missing");
        }
        // Three frames of the monochrome ST, which has the shortest.
        assert!(difference(&golden, &[&[0; 2015][..], &golden].concat()).is_some());
        assert!(difference(&golden, &[]).is_some() && difference(&[], &golden).is_some());
    }
}
