//! The C64 palettes that golden frames may be in.

use petri_machine::Palette;

/// The first is the one that pictures are brought to. None may ever be dropped, or old golden frames would fail.
pub const KNOWN: [Palette; 2] = [petri_c64::COLODORE, petri_c64::PEPTO];
