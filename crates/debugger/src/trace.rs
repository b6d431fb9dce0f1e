//! Calls, interrupts and frames on a time line, in the JSON that Perfetto and Chrome's tracer open.

use std::io::Write;
use std::path::{Path, PathBuf};

use petri_harness::internal::{check_writable, write};
use petri_machine::Machine;
use petri_session::source::{Level, Origin};
use petri_session::{Audience, Flow, Moment, Program, Result, Step};
use serde_json::json;

use crate::calls::Calls;

/// This makes 100 MB, which a browser still opens.
const MOST_SPANS: usize = 1_000_000;
/// An optimiser interleaves inlined functions, and their crumbs would hide all else.
const SHORTEST_INLINED: u64 = 100;

/// In the order of their numbers as threads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Track {
    Frames = 1,
    Program,
    Interrupts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Frame(u64),
    /// By the address that was called.
    Call(u32),
    Interrupt(&'static str),
    /// Its line is of no account.
    Inlined(Level),
}

#[derive(Clone, Copy)]
struct Span {
    subject: Subject,
    track: Track,
    start: u64,
    end: u64,
}

/// Writes its file when the run is over.
pub struct Trace {
    path: PathBuf,
    warn: fn(&str),
    /// Each call, with how many spans were open before it and with it.
    calls: Calls<(usize, usize)>,
    open: Vec<Span>,
    closed: Vec<Span>,
    /// The innermost body of the last step, unless a call or a return has come since.
    body: Option<usize>,
    now: u64,
    frame: Span,
}

impl Trace {
    pub fn create(path: &Path, warn: fn(&str)) -> Result<Self> {
        check_writable(path)?;
        let frame = Span { subject: Subject::Frame(1), track: Track::Frames, start: 0, end: 0 };
        let (calls, open, closed) = Default::default();
        Ok(Self { path: path.to_owned(), warn, calls, open, closed, body: None, now: 0, frame })
    }

    fn begin(&mut self, subject: Subject) {
        let is_interrupt = matches!(subject, Subject::Interrupt(_));
        let track =
            if is_interrupt { Track::Interrupts } else { self.open.last().map_or(Track::Program, |it| it.track) };
        self.open.push(Span { subject, track, start: self.now, end: self.now });
    }

    /// Ends all but the outermost spans.
    fn keep_open(&mut self, count: usize) {
        for span in self.open.drain(count.min(self.open.len())..).rev() {
            let is_crumb = matches!(span.subject, Subject::Inlined(_)) && self.now - span.start < SHORTEST_INLINED;
            self.closed.extend((!is_crumb).then_some(Span { end: self.now, ..span }));
        }
    }

    fn follow_inlining(&mut self, address: u32, program: &Program) {
        let sources = &program.sources;
        let body = sources.levels(address).next().map(|level| level.body);
        if body == std::mem::replace(&mut self.body, body) {
            return;
        }
        let mut levels: Vec<_> = sources.levels(address).collect();
        levels.pop();
        levels.retain(|level| sources.file(level.line).origin != Origin::Standard);
        let first = self.calls.open().last().map_or(0, |&(_, (_, with))| with).min(self.open.len());
        let is_open =
            |(level, span): &(&Level, &Span)| matches!(span.subject, Subject::Inlined(it) if it.body == level.body);
        let same = levels.iter().rev().zip(&self.open[first..]).take_while(is_open).count();
        self.keep_open(first + same);
        levels.into_iter().rev().skip(same).for_each(|level| self.begin(Subject::Inlined(level)));
    }

    fn json(&self, machine: &dyn Machine, program: &Program) -> Vec<u8> {
        let tracks = [(Track::Frames, "frames"), (Track::Program, "program"), (Track::Interrupts, "interrupts")];
        let names = tracks.map(|(track, name)| {
            json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track as u8, "args": {"name": name}})
        });
        // Whole nanoseconds keep every span inside the one around it.
        let nanoseconds =
            |cycles: u64| (u128::from(cycles) * 1_000_000_000 / u128::from(machine.clock_rate().max(1))) as u64;
        let event = |&Span { subject, track, start, end }: &Span| {
            let (category, name) = match subject {
                Subject::Frame(number) => ("frame", format!("frame {number}")),
                Subject::Call(at) => {
                    ("call", program.symbols.describe(at).unwrap_or_else(|| program.computer().address(at)))
                }
                Subject::Interrupt(name) => ("interrupt", name.to_owned()),
                Subject::Inlined(level) => ("inlined", program.sources.function(level).unwrap_or_default().to_owned()),
            };
            let [time, length] =
                [nanoseconds(start), nanoseconds(end) - nanoseconds(start)].map(|it| it as f64 / 1000.0);
            json!({"ph": "X", "cat": category, "name": name, "pid": 1, "tid": track as u8, "ts": time, "dur": length,
                "args": {"cycles": end - start}})
        };
        let mut text = b"{\"traceEvents\":[".to_vec();
        for (number, event) in names.into_iter().chain(self.closed.iter().map(event)).enumerate() {
            _ = write!(text, "{}\n{event}", if number == 0 { "" } else { "," });
        }
        text.extend(b"\n]}\n");
        text
    }

    fn is_full(&self) -> bool {
        self.closed.len() + self.open.len() >= MOST_SPANS
    }
}

impl Audience for Trace {
    fn follows_steps(&self) -> bool {
        !self.is_full()
    }

    fn stepped(&mut self, step: &Step, _: &dyn Machine, program: &Program) {
        if self.is_full() {
            return;
        }
        self.now = step.start;
        self.follow_inlining(step.from, program);
        let (before, depth) = (self.open.len(), self.calls.open().len());
        match step.flow {
            Flow::Onward | Flow::Return | Flow::Resume => {}
            Flow::Call => self.begin(Subject::Call(step.to)),
            Flow::Interrupt(name) => {
                [Subject::Interrupt(name), Subject::Call(step.to)].into_iter().for_each(|it| self.begin(it))
            }
        }
        self.now += step.cycles;
        let (with, ended) = (self.open.len(), self.calls.closed_by(step).map(|at| self.calls.open()[at].1.0));
        self.calls.follow(step, || (before, with));
        ended.into_iter().for_each(|count| self.keep_open(count));
        self.body = self.body.filter(|_| depth == self.calls.open().len());
    }

    fn frame_completed(&mut self, _: &dyn Machine) -> Result<()> {
        if let (Subject::Frame(number), false) = (self.frame.subject, self.is_full()) {
            self.closed.push(Span { end: self.now, ..self.frame });
            self.frame = Span { subject: Subject::Frame(number + 1), start: self.now, ..self.frame };
        }
        Ok(())
    }

    fn rewound(&mut self, moment: Moment, _: &dyn Machine) -> Result<()> {
        self.closed.retain(|span| span.end <= moment.cycles);
        self.frame = Span { subject: Subject::Frame(moment.frames + 1), start: moment.cycles, ..self.frame };
        (self.calls, self.open, self.body, self.now) = (Calls::default(), Vec::new(), None, moment.cycles);
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: u64, machine: &dyn Machine, program: &Program) -> Result<()> {
        if self.is_full() {
            (self.warn)(&format!("{}: the trace ends early, at its limit of {MOST_SPANS} spans", self.path.display()));
        }
        self.keep_open(0);
        self.closed.reverse();
        self.closed.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        write(&self.path, &self.json(machine, program))
    }
}
