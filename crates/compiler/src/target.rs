//! The two machines, and what the shared passes need to know of their CPUs.

use std::fmt;

/// A machine to compile for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// The Atari ST, with its 68000.
    #[default]
    St,
    /// The Commodore 64, with its 6510.
    C64,
}

impl Target {
    /// The rustc target whose data layout the machine uses.
    pub fn triple(self) -> &'static str {
        match self {
            Self::St => "m68k-unknown-none-elf",
            Self::C64 => "avr-none",
        }
    }

    pub(crate) fn pointer_bits(self) -> u8 {
        match self {
            Self::St => 32,
            Self::C64 => 16,
        }
    }

    /// The width of a register. Wider integers are split into limbs of this width.
    pub(crate) fn limb_bits(self) -> u8 {
        match self {
            Self::St => 32,
            Self::C64 => 8,
        }
    }

    pub(crate) fn is_big_endian(self) -> bool {
        self == Self::St
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::St => "st",
            Self::C64 => "c64",
        })
    }
}
