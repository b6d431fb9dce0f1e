//! A run as an animated GIF.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use petri_machine::{Frame, Machine};

use crate::files::Draft;
use crate::picture::{Area, rgb_bytes};
use crate::session::Audience;
use crate::{Error, Result};

/// In hundredths of a second. Browsers show a picture with a shorter delay for much longer.
const SHORTEST_DELAY: u64 = 2;

pub struct Video {
    path: PathBuf,
    encoder: gif::Encoder<BufWriter<Draft>>,
    frame_rate: f64,
    frames: u64,
    /// The picture on show and the time at which it came. It is written when the next one tells how long it stays.
    current: Option<(Frame, u64)>,
    /// The last picture written.
    written: Option<Frame>,
}

impl Video {
    pub fn create(path: &Path, machine: &dyn Machine) -> Result<Self> {
        let (frame, file) = (machine.frame(), BufWriter::new(Draft::create(path)?));
        let encoder = gif::Encoder::new(file, frame.width as u16, frame.height as u16, &rgb_bytes(machine.palette()));
        let mut encoder = encoder.map_err(|error| Error::cannot_write(path, error))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| Error::cannot_write(path, error))?;
        let frame_rate = machine.frame_rate();
        Ok(Self { path: path.to_owned(), encoder, frame_rate, frames: 0, current: None, written: None })
    }

    fn now(&self) -> u64 {
        (self.frames as f64 * 100.0 / self.frame_rate).round() as u64
    }

    /// Writes the part of a picture that differs from the one before.
    fn write(&mut self, frame: Frame, delay: u64) -> Result<()> {
        let is_new = |&at: &usize| self.written.as_ref().is_none_or(|written| written.pixels[at] != frame.pixels[at]);
        let changed = (0..frame.pixels.len()).filter(is_new).map(|at| (at % frame.width, at / frame.width));
        let area = Area::around(changed).unwrap_or(Area { x: 0, y: 0, width: 1, height: 1 });
        let rows = frame.pixels.chunks(frame.width).skip(area.y).take(area.height);
        let part = gif::Frame {
            left: area.x as u16,
            top: area.y as u16,
            width: area.width as u16,
            height: area.height as u16,
            delay: delay.clamp(SHORTEST_DELAY, u16::MAX.into()) as u16,
            dispose: gif::DisposalMethod::Keep,
            buffer: rows.flat_map(|row| &row[area.x..][..area.width]).copied().collect(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&part).map_err(|error| Error::cannot_write(&self.path, error))?;
        self.written = Some(frame);
        Ok(())
    }
}

impl Audience for Video {
    fn see(&mut self, machine: &dyn Machine) -> Result<()> {
        let now = self.now();
        self.frames += 1;
        match &mut self.current {
            Some((frame, _)) if frame == machine.frame() => {}
            // Too brief to show: its successor takes its place.
            Some((frame, since)) if now - *since < SHORTEST_DELAY => frame.clone_from(machine.frame()),
            current => {
                if let Some((frame, since)) = current.replace((machine.frame().clone(), now)) {
                    self.write(frame, now - since)?;
                }
            }
        }
        Ok(())
    }

    fn leave(mut self: Box<Self>, _: u64) -> Result<()> {
        // A GIF needs a picture, even of a run that completed none.
        let (frame, since) = self.current.take().unwrap_or((Frame::new(1, 1), 0));
        self.write(frame, self.now() - since)?;
        let file = self.encoder.into_inner().map_err(|error| Error::cannot_write(&self.path, error))?;
        file.into_inner().map_err(|error| Error::cannot_write(&self.path, error.error()))?.commit()
    }
}
