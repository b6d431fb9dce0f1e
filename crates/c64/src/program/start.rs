//! Where a `.prg` goes and how it starts, which the file does not say outright.

use super::basic::{self, BASIC_START, SysLine};
use crate::error::LoadError;
use crate::system::{IRQ_VECTOR, ROM_START, STOP_VECTOR};

/// The vectors that a file can take over by loading across them, in the order in which the system goes through them:
/// STOP and the interrupt while it loads, the return address of `LOAD`, and then on the way back to the prompt CLRCHN,
/// CHROUT, BASIC's error and main loop, and CHRIN.
const VECTORS: [u16; 8] = [STOP_VECTOR, IRQ_VECTOR, RETURN_ADDRESS, 0x0322, 0x0326, 0x0300, 0x0302, 0x0324];
const RETURN_ADDRESS: u16 = 0x01f7;
/// The first of them that `LOAD` has finished before.
const FIRST_AFTER_LOAD: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// It is in BASIC's memory, to be `RUN`. It may do no more than `SYS` to an address.
    Run {
        sys: Option<SysLine>,
    },
    At(u16),
    /// It starts itself, by a vector that the system goes through within `LOAD` or on its way back to the prompt.
    Vector {
        entry: u16,
        is_within_load: bool,
    },
}

impl Start {
    pub fn entry(self) -> Option<u16> {
        match self {
            Self::Run { sys } => sys.map(|line| line.entry),
            Self::At(entry) | Self::Vector { entry, .. } => Some(entry),
        }
    }
}

/// Where bytes that name this address are loaded, and how they start. They must fit in memory.
pub fn find(address: u16, bytes: &[u8]) -> Result<(u16, Start), LoadError> {
    let last = address + (bytes.len() - 1) as u16;
    let from = |start: u16| start.checked_sub(address).and_then(|offset| bytes.get(usize::from(offset)..));
    let program = from(BASIC_START);
    match program.and_then(basic::sys_line) {
        Some(SysLine { entry, .. }) if entry > last && entry < ROM_START => {
            return Err(LoadError::EntryMissing { entry, last });
        }
        sys @ Some(_) => return Ok((address, Start::Run { sys })),
        None => {}
    }
    let vector = VECTORS.iter().enumerate().find_map(|(turn, &vector)| {
        let target = u16::from_le_bytes(*from(vector)?.first_chunk()?).wrapping_add((vector == RETURN_ADDRESS).into());
        (address..=last).contains(&target).then_some((target, turn < FIRST_AFTER_LOAD))
    });
    // `LOAD"NAME",8` puts a file in BASIC's memory whatever address it names, and some count on that.
    let moved = basic::sys_line(bytes).filter(|_| bytes.len() <= usize::from(ROM_START - BASIC_START));
    let moved =
        moved.filter(|line| line.entry.checked_sub(BASIC_START).is_some_and(|at| usize::from(at) < bytes.len()));
    let start = match (vector, program) {
        (Some((entry, is_within_load)), _) if entry != address => Start::Vector { entry, is_within_load },
        (_, Some(text)) if address == BASIC_START && !text.iter().skip(4).any(|&byte| byte == 0) => {
            return Err(LoadError::LineCutShort);
        }
        _ if moved.is_some() => return Ok((BASIC_START, Start::Run { sys: moved })),
        // The link to the second line is near the start.
        (None, Some([_, 0x08, ..])) => Start::Run { sys: None },
        _ => Start::At(address),
    };
    Ok((address, start))
}
