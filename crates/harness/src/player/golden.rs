//! Golden frames: comparing with them, blessing them, and the pictures that a failure leaves beside them.

use std::path::{Path, PathBuf};

use crate::picture::{Difference, Picture, View};
use crate::{Error, ErrorKind, Result, files};

pub const ACTUAL: &str = "actual.png";
pub const DIFFERENCE: &str = "diff.png";

/// What to do with a golden frame that is missing or differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goldens {
    Check,
    Bless,
}

/// The pictures of a failed comparison, as PNG files.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The path of the golden frame.
    pub golden: PathBuf,
    pub actual: Vec<u8>,
    /// `None` if the golden frame is missing.
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub expected: Vec<u8>,
    pub difference: Vec<u8>,
}

pub enum Verdict {
    Matches,
    Blessed,
    Differs(Error, Evidence),
}

pub struct Golden<'a> {
    path: &'a Path,
    view: &'a View,
    expected: Option<Picture>,
    mode: Goldens,
}

/// The part of a frame that a view shows.
fn shown(frame: Picture, view: &View) -> Picture {
    view.region.map(|region| frame.crop(region)).unwrap_or(frame)
}

/// Removes the pictures of an earlier failure.
pub fn remove_evidence(golden: &Path) {
    for extension in [ACTUAL, DIFFERENCE] {
        // They are rarely there.
        _ = std::fs::remove_file(golden.with_extension(extension));
    }
}

impl<'a> Golden<'a> {
    pub fn open(path: &'a Path, view: &'a View, frame: &Picture, mode: Goldens) -> Result<Self> {
        let expected = match Picture::read(path) {
            // A region may be expected from a picture of the whole frame, too.
            Ok(picture) if picture.whole() == frame.whole() => Some(shown(picture, view)),
            Ok(picture) => Some(picture),
            Err(_) if !path.exists() || mode == Goldens::Bless && is_png(path) => None,
            Err(error) => return Err(error),
        };
        Ok(Self { path, view, expected, mode })
    }

    pub fn exists(&self) -> bool {
        self.expected.is_some()
    }

    pub fn matches(&self, frame: Picture) -> bool {
        let actual = shown(frame, self.view);
        self.expected.as_ref().is_some_and(|expected| Difference::within(expected, &actual, self.view).is_none())
    }

    /// Compares, and writes what follows from that: the new golden frame, or the evidence.
    pub fn judge(&self, frame: Picture) -> Result<Verdict> {
        let actual = shown(frame, self.view);
        let (problem, comparison) = match &self.expected {
            None => ("the golden frame is missing; `petri test --bless` writes it".to_owned(), None),
            Some(expected) => {
                let Some(found) = Difference::within(expected, &actual, self.view) else { return Ok(Verdict::Matches) };
                (
                    found.to_string(),
                    Some(Comparison { expected: expected.encode(), difference: found.picture.encode() }),
                )
            }
        };
        let actual = actual.encode();
        if self.mode == Goldens::Bless {
            return files::write_with_folders(self.path, &actual).map(|()| Verdict::Blessed);
        }
        let mut lines = vec![format!("{}: {problem}", self.path.display()), self.keep("actual", ACTUAL, &actual)];
        lines.extend(comparison.as_ref().map(|it| self.keep("difference", DIFFERENCE, &it.difference)));
        let evidence = Evidence { golden: self.path.to_owned(), actual, comparison };
        Ok(Verdict::Differs(ErrorKind::Mismatch.because(lines.join("\n")), evidence))
    }

    /// Writes a picture beside the golden frame, and says where. That it cannot be kept must not hide the mismatch.
    fn keep(&self, title: &str, extension: &str, png: &[u8]) -> String {
        let path = self.path.with_extension(extension);
        match files::write_with_folders(&path, png) {
            Ok(()) => format!("{title}: {}", path.display()),
            Err(error) => error.to_string(),
        }
    }
}

/// Blessing replaces a damaged picture, but never some other kind of file that a script names by mistake.
fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}
