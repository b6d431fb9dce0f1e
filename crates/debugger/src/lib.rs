//! The debugger, with three ways to speak to it: lines of text, the Debug Adapter Protocol and GDB's. Also the profiler.
//!
//! This interface serves Petri's own crates, and may change in any release.

mod calls;
mod commands;
pub mod dap;
mod drive;
pub mod gdb;
mod lines;
mod motion;
mod points;
mod profile;
mod trace;
mod values;
mod views;

use petri_harness::internal::{Goldens, Player};
use petri_session::source::{Origin, Sources};
use petri_session::stack::Call;
use petri_session::{ErrorKind, Result, Session};
use points::Points;
pub use profile::Profile;
pub use trace::Trace;
use values::View;

/// A session with its breakpoints.
pub struct Debugger {
    session: Session,
    player: Player,
    points: Points,
    /// The body that the guest was stopped in, and at which cycle. What is inlined into it there has yet to be entered.
    focus: Option<(usize, u64)>,
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(ErrorKind::Input.because(cause))
}

impl Debugger {
    pub fn new(mut session: Session) -> Self {
        // Any command may ask about the sound before it.
        session.keep_sound();
        session.keep_history();
        Self { session, player: Player::new(Goldens::Check), points: Points::default(), focus: None }
    }

    fn sources(&self) -> Result<&Sources> {
        let none = || invalid("the program has no source lines; debug its source, or give --symbols".into());
        Some(&self.session.program().sources).filter(|sources| !sources.is_empty()).map_or_else(none, Ok)
    }

    fn focus(&self) -> Option<usize> {
        self.focus.filter(|&(_, cycle)| cycle == self.session.stats().cycles).map(|(body, _)| body)
    }

    fn set_focus(&mut self, body: Option<usize>) {
        self.focus = body.map(|body| (body, self.session.stats().cycles));
    }

    /// Innermost first. There is at least one.
    fn calls(&self) -> Vec<Call> {
        let mut calls = self.session.calls();
        calls.drain(
            ..calls.iter().position(|call| call.level.is_some_and(|it| Some(it.body) == self.focus())).unwrap_or(0),
        );
        calls
    }

    /// From the call in focus, or else the innermost that the program's author wrote.
    fn view(&self) -> View<'_> {
        let (calls, sources) = (self.calls(), &self.session.program().sources);
        let is_own = |call: &&Call| call.level.is_some_and(|level| sources.file(level.line).origin == Origin::Own);
        let call = *calls.iter().find(is_own).filter(|_| self.focus().is_none()).unwrap_or(&calls[0]);
        View { session: &self.session, call }
    }
}
