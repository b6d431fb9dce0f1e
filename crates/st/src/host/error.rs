//! The errors of the BIOS and of GEMDOS.

use petri_machine::storage::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GemdosError {
    General = -1,
    DriveNotReady = -2,
    SectorNotFound = -8,
    UnknownDevice = -15,
    InvalidFunction = -32,
    FileNotFound = -33,
    PathNotFound = -34,
    NoHandles = -35,
    AccessDenied = -36,
    BadHandle = -37,
    NoMemory = -39,
    BadDrive = -46,
    NotSameDrive = -48,
    NoMoreFiles = -49,
    Range = -64,
    NotAProgram = -66,
}

pub type Result<T> = std::result::Result<T, GemdosError>;

impl From<Refusal> for GemdosError {
    fn from(refusal: Refusal) -> Self {
        if refusal == Refusal::NotFound { Self::FileNotFound } else { Self::AccessDenied }
    }
}
