//! What reports are made from.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Error;
use crate::player::Failure;

/// How a scenario went.
pub struct Outcome {
    pub path: PathBuf,
    pub blessed: Vec<PathBuf>,
    /// The golden frames that it names.
    pub(super) goldens: Vec<PathBuf>,
    pub(super) failures: Vec<Failure>,
    pub(super) time: Duration,
}

impl Outcome {
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.failures.iter().map(|failure| &failure.error)
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Its path as reports give it, the same on every system.
    pub(super) fn name(&self) -> String {
        portable(&self.path)
    }
}

/// A path with `/` between its parts.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
