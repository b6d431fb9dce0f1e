//! Stepping by source lines, forwards and backwards.
//!
//! Only the lines of the program's author count, unless a breakpoint has stopped the guest in a library. Interrupts are
//! passed over.

use petri_session::source::{Level, Line, Origin, Sources};
use petri_session::{Flow, Step};

use crate::calls::Calls;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    Into,
    Over,
    /// To the caller, of an inlined function too.
    Out,
}

/// A way from one line to the next.
pub struct Walk {
    stride: Stride,
    /// The level that it has started at, and those around that.
    start: Vec<Level>,
    /// Whose lines count: these, and all that are nearer to the author.
    counted: Origin,
    /// The body that is being stepped out of.
    leaving: Option<usize>,
    calls: Calls<()>,
}

impl Walk {
    /// `focus` is the body at the address that the last stop was meant for, if it was meant for one.
    pub fn new(stride: Stride, sources: &Sources, address: u32, focus: Option<usize>) -> Self {
        let focused = sources.levels(address).find(|level| Some(level.body) == focus);
        let counted = focused.map_or(Origin::Own, |level| sources.file(level.line).origin);
        let first = focused.or(sources.own_level(address));
        let leaving = first.filter(|_| stride == Stride::Out).map(|level| level.body);
        let mut walk = Self { stride, start: Vec::new(), counted, leaving, calls: Calls::default() };
        walk.start_at(sources, sources.levels(address).skip_while(|&level| Some(level) != first));
        walk
    }

    fn counts(&self, sources: &Sources, level: &Level) -> bool {
        sources.file(level.line).origin <= self.counted
    }

    fn start_at(&mut self, sources: &Sources, levels: impl Iterator<Item = Level>) {
        let any_line = |level: Level| Level { line: Line { number: 0, ..level.line }, ..level };
        self.start = levels.map(|level| if self.stride == Stride::Out { any_line(level) } else { level }).collect();
        if !self.start.iter().any(|level| self.counts(sources, level)) {
            self.stride = Stride::Into;
        }
    }

    /// The outermost level at an address that is on another line than at the start.
    pub fn new_line(&self, sources: &Sources, address: u32) -> Option<Level> {
        let is_deeper = !self.calls.open().is_empty();
        let levels = sources.levels(address);
        if levels.clone().any(|level| Some(level.body) == self.leaving) {
            return None;
        }
        let is_new = |level: &Level| match self.start.iter().find(|start| start.body == level.body && !is_deeper) {
            Some(start) => start.line != level.line,
            None => self.stride == Stride::Into,
        };
        levels.filter(|level| level.line.number != 0 && self.counts(sources, level) && is_new(level)).last()
    }

    /// Notes a step, and gives the level to stop at.
    pub fn arrives(&mut self, sources: &Sources, step: &Step) -> Option<Level> {
        if step.flow.returns() && self.calls.open().is_empty() {
            self.leaving = None;
            self.start_at(sources, sources.levels(step.to.wrapping_sub(1)));
        }
        self.calls.follow(step, || ());
        if self.calls.is_in_interrupt() { None } else { self.new_line(sources, step.to) }
    }

    /// The first step of the line before, passing over calls. `past` has the latest first.
    pub fn back(mut self, sources: &Sources, past: impl Iterator<Item = Step>) -> Option<(Step, Level)> {
        let (mut returns, mut found) = (Vec::new(), None::<(Step, Level)>);
        for step in past {
            let resumed = returns.iter().rposition(|&address| step.is_resumed_at(address));
            match (step.flow, resumed) {
                (Flow::Return | Flow::Resume, _) => returns.push(step.to),
                (_, Some(at)) => returns.truncate(at),
                (Flow::Call | Flow::Interrupt(_), None) if returns.is_empty() && found.is_some() => break,
                (Flow::Call | Flow::Interrupt(_), None) if returns.is_empty() => {
                    self.stride = Stride::Out;
                    self.start_at(sources, sources.levels(step.from));
                }
                _ => {}
            }
            if !returns.is_empty() || matches!(step.flow, Flow::Interrupt(_)) {
                continue;
            }
            match found {
                None => found = self.new_line(sources, step.from).map(|level| (step, level)),
                Some((_, level)) => match sources.levels(step.from).find(|other| other.body == level.body) {
                    Some(other) if other == level => found = Some((step, level)),
                    Some(other) if other.line.number == 0 => {}
                    _ => break,
                },
            }
        }
        found
    }
}
