//! Waveforms that are selected together.
//!
//! Their bits are wired to the same twelve lines, so a bit that is low in one is low in all. The lines also join
//! through the selectors, so each low line drags at the others, less with each line between them. A high line that is
//! dragged by more than a threshold reads as low.

use std::sync::OnceLock;

use super::SidModel;

const LINES: i32 = 12;

/// How a combination behaves.
struct Coupling {
    /// What is left of a low line's drag for each step up from it, and for each step down.
    upwards: f32,
    downwards: f32,
    threshold: f32,
}

const fn coupling(upwards: f32, downwards: f32, threshold: f32) -> Coupling {
    Coupling { upwards, downwards, threshold }
}

/// Triangle with sawtooth, and pulse with triangle, sawtooth and both; first for the 6581 and then for the 8580.
/// Each is a least-squares fit to the samples of real chips in the public `resid-test/oscsample1`.
const COUPLINGS: [Coupling; 8] = [
    coupling(0.39, 0.20, 0.11),
    coupling(0.88, 0.94, 2.10),
    coupling(0.93, 0.92, 2.64),
    coupling(0.89, 0.84, 1.62),
    coupling(0.52, 0.58, 0.60),
    coupling(0.68, 0.76, 1.35),
    coupling(0.68, 0.76, 1.26),
    coupling(0.69, 0.98, 1.34),
];

impl Coupling {
    fn settle(&self, lines: u16) -> u16 {
        let drag = |line: i32| {
            let from = |low: i32| {
                let step = if low < line { self.upwards } else { self.downwards };
                (0..line.abs_diff(low)).fold(1.0, |drag, _| drag * step)
            };
            (0..LINES).filter(|other| lines >> other & 1 == 0).map(from).sum::<f32>()
        };
        (0..LINES).filter(|&line| drag(line) < self.threshold).fold(0, |high, line| high | 1 << line) & lines
    }
}

/// What is left of the AND of two or three waveforms, whose bits of the control register are in `selected`, from bit 0.
#[inline]
pub fn settled(model: SidModel, selected: u8, lines: u16) -> u16 {
    static TABLES: [OnceLock<Vec<u16>>; 8] = [const { OnceLock::new() }; 8];
    let index = model.choose(0, 4) + usize::from(selected.saturating_sub(4));
    TABLES[index].get_or_init(|| (0..1 << LINES).map(|lines| COUPLINGS[index].settle(lines)).collect())
        [usize::from(lines)]
}
