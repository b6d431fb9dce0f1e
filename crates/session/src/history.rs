//! The past of a run: some snapshots, and a log of what the player did.
//!
//! Any frame is reached by replaying the log from the snapshot before it. Snapshots are thinned as they age, so that a
//! minute fits in memory whatever the machine's size. A replay leaves new ones behind it at half, a quarter and so on of
//! its way from the end, so that going back frame after frame replays only a few frames for each.

use std::collections::VecDeque;

use petri_machine::Stats;

use crate::{Action, Snapshot};

/// Over a minute at the ST's 71 frames a second.
const FRAMES_KEPT: u64 = 4500;
/// Snapshots are taken this far apart. Copying a machine takes about as long as running a frame of it.
const INTERVAL: u64 = 30;
/// This leaves a third of 100 MB to the running machine, the window and the allocator.
const BYTE_BUDGET: usize = 64 << 20;
/// However large they are: the oldest, the newest, and enough to halve the way between them a few times.
const FEWEST_SNAPSHOTS: usize = 6;
/// Gaps grow in proportion to their age plus this many frames, so the first seconds of rewinding are the smoothest.
const RECENT_FRAMES: u64 = 60;
/// No frame lasts as long as one at this rate.
const SLOWEST_FRAME_RATE: f64 = 45.0;

struct Entry {
    snapshot: Snapshot,
    /// No replay leads to the first snapshot after a reset, since that would ask the storage everything anew.
    is_start: bool,
}

impl Entry {
    fn frames(&self) -> u64 {
        self.snapshot.stats().frames
    }
}

fn order(snapshot: &Snapshot) -> (u64, usize) {
    (snapshot.stats().cycles, snapshot.progress.actions)
}

/// There is always a snapshot, and the log starts at the first.
pub struct History {
    entries: Vec<Entry>,
    log: VecDeque<(Stats, Action)>,
}

impl History {
    pub fn new(now: &Snapshot) -> Self {
        Self { entries: vec![Entry { snapshot: now.clone(), is_start: true }], log: VecDeque::new() }
    }

    /// The earliest moment that can be gone back to.
    pub fn first(&self) -> Stats {
        self.entries[0].snapshot.stats()
    }

    pub fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| entry.snapshot.bytes()).sum()
    }

    /// `after` is the run just after the action.
    pub fn note_action(&mut self, action: Action, after: &Snapshot) {
        self.log.push_back((after.stats(), action));
        if action == Action::Reset {
            self.keep(after, true, after.stats().frames);
        }
    }

    pub fn note_frame(&mut self, now: &Snapshot) {
        if self.entries.last().is_none_or(|last| now.stats().frames >= last.frames() + INTERVAL) {
            self.keep(now, false, now.stats().frames);
        }
    }

    /// The run as it was when some frames were complete, or after a reset in the next frame, up to a cycle.
    pub fn at_frame(&mut self, frames: u64, last_cycle: u64) -> Snapshot {
        let is_early = |entry: &Entry| entry.frames() <= frames && entry.snapshot.stats().cycles <= last_cycle;
        let mut now = self.entries[self.entries.partition_point(is_early).max(1) - 1].snapshot.clone();
        let mut halfway = now.stats().frames.midpoint(frames + 1);
        while now.stats().frames < frames && self.catch_up(&mut now) {
            let acts_within_frame = self.next_action(&now).is_some_and(|(when, _)| when.frames == now.stats().frames);
            if now.run(!acts_within_frame).ends_frame && now.stats().frames >= halfway {
                self.keep(&now, false, frames);
                halfway = now.stats().frames.midpoint(frames + 2);
            }
        }
        now
    }

    /// The run as it was before the instruction that started at a cycle.
    pub fn at_cycle(&mut self, cycle: u64) -> Snapshot {
        let after = self.entries.partition_point(|entry| entry.snapshot.stats().cycles <= cycle);
        let mut now = self.entries[after.max(1) - 1].snapshot.clone();
        while self.catch_up(&mut now) && now.stats().cycles < cycle {
            let end = self.next_action(&now).map_or(cycle, |(when, _)| when.cycles.min(cycle));
            let frame_cycles = (now.machine.clock_rate() as f64 / SLOWEST_FRAME_RATE) as u64;
            now.run(now.stats().cycles + frame_cycles < end);
        }
        now
    }

    /// Does the actions that are due in a replay, and tells whether it can run on.
    pub fn catch_up(&self, now: &mut Snapshot) -> bool {
        while let Some((_, action)) = self.next_action(now).filter(|(when, _)| when.cycles <= now.stats().cycles) {
            let is_its_result = |entry: &&Entry| entry.snapshot.progress.actions > now.progress.actions;
            match self.entries.iter().find(is_its_result).filter(|_| action == Action::Reset) {
                Some(start) => *now = start.snapshot.clone(),
                None => now.act(action),
            }
        }
        now.progress.stop.is_none()
    }

    /// Forgets what came after a moment, and gives the actions in that.
    pub fn cut(&mut self, now: &Snapshot) -> VecDeque<(Stats, Action)> {
        self.entries.truncate(self.entries.partition_point(|entry| order(&entry.snapshot) <= order(now)).max(1));
        self.log.split_off(self.place_in_log(now))
    }

    fn next_action(&self, now: &Snapshot) -> Option<(Stats, Action)> {
        self.log.get(self.place_in_log(now)).copied()
    }

    fn place_in_log(&self, snapshot: &Snapshot) -> usize {
        snapshot.progress.actions - self.entries[0].snapshot.progress.actions
    }

    /// Adds a snapshot, and drops those that matter least from the view of a frame.
    fn keep(&mut self, snapshot: &Snapshot, is_start: bool, present: u64) {
        let place = self.entries.partition_point(|entry| order(&entry.snapshot) <= order(snapshot));
        self.entries.insert(place, Entry { snapshot: snapshot.clone(), is_start });
        while self.entries.len() > 2 && self.entries[1].frames() + FRAMES_KEPT <= present {
            self.drop_oldest();
        }
        while self.entries.len() > FEWEST_SNAPSHOTS && self.bytes() > BYTE_BUDGET {
            let gaps =
                self.entries.windows(3).zip(1..).filter(|(three, _)| !three[1].is_start).map(|(three, middle)| {
                    let (gap, age) = (three[2].frames() - three[0].frames(), present.abs_diff(three[1].frames()));
                    (gap as f64 / (age + RECENT_FRAMES) as f64, middle)
                });
            match gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, middle)) => drop(self.entries.remove(middle)),
                None if self.entries[1].frames() < present => self.drop_oldest(),
                None => break,
            }
        }
    }

    fn drop_oldest(&mut self) {
        self.log.drain(..self.place_in_log(&self.entries[1].snapshot));
        self.entries.remove(0);
    }
}
