//! The calls and interrupts that are open, followed step by step.
//!
//! Counting calls and returns would not do: programs jump with `rts`, and leave subroutines without one. So a return
//! closes the call that it goes back to, and all that were made after it.

use petri_session::{Flow, Step};

/// Calls that never return must not fill memory. The 6502's stack holds a quarter of this.
const MOST_OPEN: usize = 512;

/// Each with what its follower wants to keep of it.
pub struct Calls<T>(Vec<(Step, T)>);

impl<T> Default for Calls<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Calls<T> {
    pub fn open(&self) -> &[(Step, T)] {
        &self.0
    }

    /// `keep` is asked if the step opens a call.
    pub fn follow(&mut self, step: &Step, keep: impl FnOnce() -> T) {
        match step.flow {
            Flow::Onward => {}
            Flow::Call | Flow::Interrupt(_) => {
                if self.0.len() == MOST_OPEN {
                    self.0.remove(0);
                }
                self.0.push((*step, keep()));
            }
            Flow::Return | Flow::Resume => self.0.truncate(self.closed_by(step).unwrap_or(self.0.len())),
        }
    }

    /// The place of the call that a step returns from.
    pub fn closed_by(&self, step: &Step) -> Option<usize> {
        step.flow.returns().then(|| self.0.iter().rposition(|(call, _)| call.is_resumed_at(step.to)))?
    }

    pub fn is_in_interrupt(&self) -> bool {
        self.0.iter().any(|(step, _)| step.flow != Flow::Call)
    }
}
