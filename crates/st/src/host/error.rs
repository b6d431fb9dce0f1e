//! The errors of GEMDOS.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GemdosError {
    General = -1,
    InvalidFunction = -32,
    FileNotFound = -33,
    PathNotFound = -34,
    NoHandles = -35,
    AccessDenied = -36,
    BadHandle = -37,
    BadDrive = -46,
    NoMoreFiles = -49,
    Range = -64,
}

impl From<io::Error> for GemdosError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::FileNotFound,
            io::ErrorKind::NotADirectory => Self::PathNotFound,
            _ => Self::AccessDenied,
        }
    }
}
