//! The latest sound of a run, for scripts to ask about.

use std::collections::VecDeque;

use petri_machine::SAMPLE_RATE;

/// At least five minutes are kept, which is longer than any jingle and takes 29 MB.
const SAMPLES_KEPT: usize = 5 * 60 * SAMPLE_RATE as usize;
/// Scripts look back by ten.
const FRAMES_KEPT: usize = 16;

/// Samples, by their number since the start of the run.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    first: u64,
    samples: Vec<i16>,
    /// Where the last frames ended, the latest first.
    frame_ends: VecDeque<u64>,
}

impl Sound {
    pub(crate) fn starting_at(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    pub(crate) fn extend(&mut self, samples: &[i16], ends_frame: bool) {
        if self.samples.len() > 2 * SAMPLES_KEPT {
            self.first += self.samples.drain(..self.samples.len() - SAMPLES_KEPT).len() as u64;
        }
        self.samples.extend(samples);
        if ends_frame {
            self.frame_ends.push_front(self.end());
            self.frame_ends.truncate(FRAMES_KEPT);
        }
    }

    /// The number of the next sample.
    pub fn end(&self) -> u64 {
        self.first + self.samples.len() as u64
    }

    /// The sound from a sample on, unless that is no longer kept.
    pub fn since(&self, sample: u64) -> Option<&[i16]> {
        self.samples.get(sample.min(self.end()).checked_sub(self.first)? as usize..)
    }

    /// Up to so many of the latest samples.
    pub fn last(&self, count: usize) -> &[i16] {
        &self.samples[self.samples.len().saturating_sub(count)..]
    }

    /// The sound of the last complete frames, and of what has run of the next.
    pub fn last_frames(&self, count: usize) -> &[i16] {
        self.frame_ends.get(count).and_then(|&start| self.since(start)).unwrap_or(&self.samples)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.samples[..])
    }
}
