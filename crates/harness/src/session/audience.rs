//! What a session hands out as it runs.

use petri_machine::Machine;

use super::action::Action;
use crate::Result;

/// Whoever watches a run: the terminal, the window, a video, a recording.
pub trait Audience {
    /// Called with what the guest has printed.
    fn hear(&mut self, _output: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Called when a frame is complete.
    fn see(&mut self, _machine: &dyn Machine) -> Result<()> {
        Ok(())
    }

    /// Called for what the player does when `frames` frames are complete.
    fn witness(&mut self, _frames: u64, _action: Action) {}

    /// Called once, when the run is over. The count includes a frame that the guest's end has cut short.
    fn leave(self: Box<Self>, _frames: u64) -> Result<()> {
        Ok(())
    }
}
