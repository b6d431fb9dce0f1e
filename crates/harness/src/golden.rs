//! Golden frames: comparing with them, blessing them, and the pictures that a failure leaves beside them.

use std::path::{Path, PathBuf};

use crate::compare::{Difference, View};
use crate::picture::Picture;
use crate::{Error, ErrorKind, Result, files};

pub(crate) const ACTUAL: &str = "actual.png";
pub(crate) const DIFFERENCE: &str = "diff.png";

/// What to do with a golden frame that is missing or differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goldens {
    Check,
    Bless,
}

/// The pictures of a failed comparison, as PNG files.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub actual: Vec<u8>,
    /// The expected picture and the difference, if there was one to expect.
    pub against: Option<[Vec<u8>; 2]>,
}

pub(crate) enum Verdict {
    Matches,
    Blessed,
    Differs(Error, Evidence),
}

pub(crate) struct Golden<'a> {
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
pub(crate) fn remove_evidence(golden: &Path) {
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

    pub fn judge(&self, frame: Picture) -> Result<Verdict> {
        let actual = shown(frame, self.view);
        let against = match self.expected.as_ref().map(|it| (it, Difference::within(it, &actual, self.view))) {
            Some((_, None)) => return Ok(Verdict::Matches),
            Some((expected, Some(difference))) => Some((expected, difference)),
            None => None,
        };
        let actual = actual.encode();
        if self.mode == Goldens::Bless {
            return files::write_with_folders(self.path, &actual).map(|()| Verdict::Blessed);
        }
        let mut cause = match &against {
            Some((_, difference)) => format!("{}: {difference}", self.path.display()),
            None => format!("{}: the golden frame is missing; `petri test --bless` writes it", self.path.display()),
        };
        let against = against.map(|(expected, difference)| [expected.encode(), difference.picture.encode()]);
        let pictures =
            [("actual", ACTUAL, Some(&actual)), ("difference", DIFFERENCE, against.as_ref().map(|it| &it[1]))];
        for (title, extension, picture) in pictures {
            let path: PathBuf = self.path.with_extension(extension);
            // That a picture cannot be kept must not hide that it differs.
            match picture.map(|picture| files::write_with_folders(&path, picture)) {
                Some(Ok(())) => cause += &format!("\n{title}: {}", path.display()),
                Some(Err(error)) => cause += &format!("\n{error}"),
                None => {}
            }
        }
        Ok(Verdict::Differs(ErrorKind::Mismatch.because(cause), Evidence { actual, against }))
    }
}

/// Blessing replaces a damaged picture, but never some other kind of file that a script names by mistake.
fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}
