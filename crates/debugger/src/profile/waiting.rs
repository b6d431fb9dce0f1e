//! Tells when a guest is only waiting: in a short loop whose round has done just what the one before did.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use petri_machine::Machine;
use petri_session::{Flow, Step};

/// A longer round is work, even if it is the same each time: this is a twelfth of a frame. Asking TOS for a key takes half.
const ROUNDS_A_SECOND: u64 = 600;

#[derive(Clone, Copy, Default)]
struct Round {
    end: u64,
    writes: u64,
    effect: u64,
}

#[derive(Default)]
pub struct Waiting {
    /// A sum over all writes so far.
    writes: u64,
    /// The last round of each loop, by the address of its jump.
    rounds: HashMap<u32, Round>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Waiting {
    /// If a step ends a round of waiting, the cycle at which that began.
    pub fn since(&mut self, step: &Step, machine: &dyn Machine) -> Option<u64> {
        self.writes = self.writes.wrapping_add(step.access.map_or(0, |access| hash((access.address, access.value))));
        if step.flow != Flow::Onward || step.to > step.from {
            return None;
        }
        let round = self.rounds.entry(step.from).or_default();
        let registers = machine.registers().iter().fold(0u64, |all, it| all.rotate_left(7) ^ u64::from(it.value));
        let effect = self.writes.wrapping_sub(round.writes) ^ registers;
        let last = std::mem::replace(round, Round { end: step.start + step.cycles, writes: self.writes, effect });
        // The step itself may be a long sleep.
        let is_short = step.start.wrapping_sub(last.end) < machine.clock_rate() / ROUNDS_A_SECOND;
        (is_short && effect == last.effect).then_some(last.end)
    }
}
