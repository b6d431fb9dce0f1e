//! The two machines, by name.

use petri_machine::Key;

/// Which machine a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Computer {
    St,
    C64,
}

impl Computer {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::St => "ST",
            Self::C64 => "C64",
        }
    }

    pub fn has_key(self, key: Key) -> bool {
        match self {
            Self::St => petri_st::has_key(key),
            Self::C64 => petri_c64::has_key(key),
        }
    }

    /// An address as that machine's programmers write it.
    pub(crate) fn address(self, address: u32) -> String {
        match self {
            Self::St => format!("${address:06X}"),
            Self::C64 => format!("${address:04X}"),
        }
    }
}
