//! The resistor ladders that turn a waveform, an envelope and the cut-off into voltages.
//!
//! The 8580's are true R-2R ladders. In the 6581's the "2R" is about 2.2 R and the resistor that should end the ladder
//! is missing, so each bit weighs a little less than all those beneath it together.

use super::SidModel;

/// The voltage for each value of a ladder with this many bits, from 0 to 1.
pub fn ladder(model: SidModel, bits: usize) -> Vec<f32> {
    let rung = model.choose(2.2, 2.0);
    // Going up the ladder: the resistance of all that is behind, and what each bit there adds to the voltage.
    let (mut behind, mut weights) = (model.choose(1e9, rung), Vec::<f64>::new());
    for _ in 0..bits {
        let share = behind / (behind + rung);
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - share);
        weights.push(share);
        behind = rung * share + 1.0;
    }
    let sum = |value: usize| (0..bits).filter(|bit| value >> bit & 1 != 0).map(|bit| weights[bit]).sum::<f64>();
    (0..1 << bits).map(|value| (sum(value) / sum(usize::MAX)) as f32).collect()
}
