//! Golden frames: comparing with them, blessing them, and the files that a failure leaves beside them.

use std::path::{Path, PathBuf};

use petri_machine::Picture;

use crate::picture::{Bitmap, Difference, View};
use crate::{Error, ErrorKind, Result, files};

pub const ACTUAL: &str = "actual.png";
pub const ACTUAL_SOUND: &str = "actual.wav";
pub const DIFFERENCE: &str = "diff.png";

/// What to do with a golden frame that is missing or differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goldens {
    Check,
    Bless,
}

/// The two sides of a failed comparison, as PNG or WAV files.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The path of the golden file.
    pub golden: PathBuf,
    pub actual: Vec<u8>,
    /// `None` if the golden file is missing.
    pub expected: Option<Vec<u8>>,
    pub illustration: Illustration,
}

/// PNG files that show what is wrong.
#[derive(Clone, Debug)]
pub enum Illustration {
    Difference(Option<Vec<u8>>),
    /// Of the actual sound, and of the expected one if there is one.
    Spectrograms(Vec<u8>, Option<Vec<u8>>),
}

pub enum Verdict {
    Matches,
    Blessed,
    Differs(Error, Evidence),
}

pub struct Golden<'a> {
    path: &'a Path,
    view: &'a View,
    expected: Option<Bitmap>,
    mode: Goldens,
}

/// The part of a frame that a view shows.
fn shown(frame: Bitmap, view: &View) -> Bitmap {
    view.region.map(|region| frame.crop(region)).unwrap_or(frame)
}

/// Removes what an earlier failure has left.
pub fn remove_evidence(golden: &Path) {
    for extension in if has_extension(golden, "wav") { &[ACTUAL_SOUND][..] } else { &[ACTUAL, DIFFERENCE] } {
        // They are rarely there.
        _ = std::fs::remove_file(golden.with_extension(extension));
    }
}

impl<'a> Golden<'a> {
    pub fn open(path: &'a Path, view: &'a View, frame: &Picture, mode: Goldens) -> Result<Self> {
        let expected = match Bitmap::read_as(path, frame.palette() == petri_st::COLOURS) {
            // A region may be expected from a picture of the whole frame, too.
            Ok(picture) if picture.whole() == Bitmap::of(frame).whole() => Some(shown(picture, view)),
            Ok(picture) => Some(picture),
            Err(_) if !path.exists() || mode == Goldens::Bless && has_extension(path, "png") => None,
            Err(error) => return Err(error),
        };
        Ok(Self { path, view, expected, mode })
    }

    pub fn exists(&self) -> bool {
        self.expected.is_some()
    }

    pub fn matches(&self, frame: &Picture) -> bool {
        let actual = shown(Bitmap::of(frame), self.view);
        self.expected.as_ref().is_some_and(|expected| Difference::within(expected, &actual, self.view).is_none())
    }

    /// Compares, and writes what follows from that: the new golden frame, or the evidence.
    pub fn judge(&self, frame: &Picture, garbled: Option<&str>) -> Result<Verdict> {
        let actual = shown(Bitmap::of(frame), self.view);
        let found = self.expected.as_ref().map(|expected| Difference::within(expected, &actual, self.view));
        let (problem, difference) = match found {
            None => ("the golden frame is missing; `petri test --bless` writes it".to_owned(), None),
            Some(None) => return Ok(Verdict::Matches),
            Some(Some(found)) => (found.to_string(), Some(found.picture.encode())),
        };
        let actual = actual.encode();
        match (self.mode, garbled) {
            (Goldens::Bless, Some(cause)) => return Err(Error::in_file(self.path, format!("not blessed: {cause}"))),
            (Goldens::Bless, None) => return files::write_with_folders(self.path, &actual).map(|()| Verdict::Blessed),
            (Goldens::Check, _) => {}
        }
        let mut lines = vec![format!("{}: {problem}", self.path.display()), keep(self.path, "actual", ACTUAL, &actual)];
        lines.extend(difference.as_ref().map(|picture| keep(self.path, "difference", DIFFERENCE, picture)));
        let (expected, illustration) =
            (self.expected.as_ref().map(Bitmap::encode), Illustration::Difference(difference));
        let evidence = Evidence { golden: self.path.to_owned(), actual, expected, illustration };
        Ok(Verdict::Differs(ErrorKind::Mismatch.because(lines.join("\n")), evidence))
    }
}

/// Writes a file beside a golden one, and says where. That it cannot be kept must not hide the mismatch.
pub fn keep(golden: &Path, title: &str, extension: &str, bytes: &[u8]) -> String {
    let path = golden.with_extension(extension);
    match files::write_with_folders(&path, bytes) {
        Ok(()) => format!("{title}: {}", path.display()),
        Err(error) => error.to_string(),
    }
}

/// Blessing replaces a damaged golden file, but never some other kind of file that a script names by mistake.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
