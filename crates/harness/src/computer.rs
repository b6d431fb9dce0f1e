//! What differs between the two machines before either has started.

use petri_machine::{Computer, Key};

/// Whether a machine's keyboard can give a key.
pub fn has_key(computer: Computer, key: Key) -> bool {
    match computer {
        Computer::St => petri_st::has_key(key),
        Computer::C64 => petri_c64::has_key(key),
    }
}
