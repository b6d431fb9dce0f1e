//! Ctrl-C. Runs end at their next frame, so that files are finished rather than torn.

use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks every run to end. Tells whether that had been asked before.
pub fn interrupt() -> bool {
    INTERRUPTED.swap(true, Ordering::Relaxed)
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Lets runs go on again.
pub fn resume() {
    INTERRUPTED.store(false, Ordering::Relaxed);
}
