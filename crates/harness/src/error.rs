//! Everything that can go wrong, sorted by whose fault it is.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A comparison or an expectation failed.
    Mismatch,
    /// A file, a script or an argument is wrong, or a file cannot be written.
    Input,
    /// The guest crashed or ran out of frames.
    Guest,
    /// The user pressed Ctrl-C.
    Interrupted,
    /// The window or the pipe that showed the run was closed.
    Closed,
}

/// A cause in words, with the file and line that it concerns.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    pub(crate) file: Option<PathBuf>,
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
}

impl ErrorKind {
    /// The exit status of a command that fails in this way.
    pub fn status(self) -> u8 {
        match self {
            Self::Closed => 0,
            Self::Mismatch => 1,
            Self::Input => 2,
            Self::Guest => 3,
            Self::Interrupted => 130,
        }
    }

    /// An error of this kind.
    pub fn because(self, cause: impl fmt::Display) -> Error {
        Error { kind: self, file: None, line: None, cause: cause.to_string() }
    }
}

impl Error {
    /// Something is wrong with a file.
    pub fn in_file(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: Some(file.to_owned()), ..ErrorKind::Input.because(cause) }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error, as met at a line of a script.
    pub(crate) fn at(self, file: &Path, line: usize) -> Self {
        Self { kind: self.kind, file: Some(file.to_owned()), line: Some(line), cause: self.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: {}", file.display(), self.cause),
            (Some(file), None) => write!(f, "{}: {}", file.display(), self.cause),
            _ => f.write_str(&self.cause),
        }
    }
}

/// A test that returns an error shows it through `Debug`, so that reads as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// "; did you mean …?", if one of the candidates is close to a word.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.chars().take(64).collect::<String>().to_lowercase();
    let near = candidates.into_iter().map(|known| (strsim::damerau_levenshtein(&word, &known.to_lowercase()), known));
    let best = near
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= word.chars().count().div_ceil(3));
    best.map_or_else(String::new, |(_, known)| format!("; did you mean `{known}`?"))
}

/// A user's word as a message quotes it: short, and with nothing in it that a terminal would obey.
pub(crate) fn quoted(word: &str) -> String {
    const LONGEST: usize = 60;
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let start: String = word.chars().take(LONGEST).map(shown).collect();
    format!("`{start}{}`", if word.chars().count() > LONGEST { "…" } else { "" })
}
