//! Play, written down as a script that replays to the same frames.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::files::{Draft, cannot_write};
use crate::script::{Action, MAX_WAIT};

pub struct Recorder {
    path: PathBuf,
    file: Draft,
    text: String,
    frame: u64,
}

impl Recorder {
    /// Fails at once if the file cannot be written, before anyone has played for nothing.
    pub fn create(path: &Path, title: &str) -> Result<Self> {
        let text = format!("# Recorded from {}\n", title.replace(char::is_control, " "));
        Ok(Self { path: path.to_owned(), file: Draft::create(path)?, text, frame: 0 })
    }

    /// Notes an action made when `frame` frames were complete.
    pub fn note(&mut self, frame: u64, action: Action) {
        self.wait_until(frame);
        self.text += &format!("{action}\n");
    }

    fn wait_until(&mut self, frame: u64) {
        while self.frame < frame {
            let frames = (frame - self.frame).min(MAX_WAIT);
            self.text += &format!("wait {frames}\n");
            self.frame += frames;
        }
    }

    pub fn finish(mut self, frame: u64) -> Result<()> {
        self.wait_until(frame);
        self.file.write_all(self.text.as_bytes()).map_err(|error| cannot_write(&self.path, error))?;
        self.file.commit()
    }
}
