//! Time, in ticks of the CPU's clock since power-on.

pub type Cycle = u64;

/// The time of an event that is not due.
pub const NEVER: Cycle = Cycle::MAX;

/// The clock of a PAL model.
pub const CPU_HZ: u64 = 8_021_247;
