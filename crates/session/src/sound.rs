//! The latest sound of a run, for scripts to ask about.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use petri_machine::SAMPLE_RATE;

/// At least five minutes are kept, which is longer than any jingle and takes 29 MB.
const SAMPLES_KEPT: usize = 5 * 60 * SAMPLE_RATE as usize;
/// Half a second, which is more than those frames and than a pitch needs.
const BLOCK: usize = SAMPLE_RATE as usize / 2;
/// Scripts look back by ten.
const FRAMES_KEPT: usize = 16;

/// Samples, by their number since the start of the run.
#[derive(Debug, Default)]
pub struct Sound {
    /// The number of the first recent sample.
    first: u64,
    /// The earlier ones, which snapshots share.
    blocks: VecDeque<Arc<[i16]>>,
    /// At least a block's worth, once there are as many.
    samples: Vec<i16>,
    /// All of them, when they have been asked for.
    joined: OnceLock<Vec<i16>>,
    /// Where the last frames ended, the latest first.
    frame_ends: VecDeque<u64>,
}

impl Clone for Sound {
    fn clone(&self) -> Self {
        let (blocks, samples, frame_ends) = (self.blocks.clone(), self.samples.clone(), self.frame_ends.clone());
        Self { first: self.first, blocks, samples, joined: OnceLock::new(), frame_ends }
    }
}

impl Sound {
    pub(crate) fn starting_at(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    pub(crate) fn extend(&mut self, samples: &[i16], ends_frame: bool) {
        while self.samples.len() >= 2 * BLOCK {
            self.blocks.push_back(self.samples.drain(..BLOCK).collect());
            self.blocks.drain(..self.blocks.len().saturating_sub(SAMPLES_KEPT / BLOCK));
            self.first += BLOCK as u64;
        }
        self.joined.take();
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
        let count = usize::try_from(self.end().saturating_sub(sample)).ok()?;
        Some(self.last(count)).filter(|samples| samples.len() == count)
    }

    /// Up to so many of the latest samples.
    pub fn last(&self, count: usize) -> &[i16] {
        let join = || self.blocks.iter().flat_map(|block| &block[..]).chain(&self.samples).copied().collect();
        let samples = if count <= self.samples.len() { &self.samples } else { self.joined.get_or_init(join) };
        &samples[samples.len().saturating_sub(count)..]
    }

    /// The sound of the last complete frames, and of what has run of the next.
    pub fn last_frames(&self, count: usize) -> &[i16] {
        self.frame_ends.get(count).and_then(|&start| self.since(start)).unwrap_or(&self.samples)
    }

    /// What a snapshot does not share.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.samples[..])
    }
}
