//! The two SIDs, and the figures in which their digital halves differ.

/// Which sound chip is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SidModel {
    /// The first, whose filter is dark and whose volume register clicks.
    #[default]
    Mos6581,
    /// The C64C's, which is cleaner, and louder in its combined waveforms.
    Mos8580,
}

/// The times are in cycles. They are those of charge leaking away, as the public `bitfade` programs measured it.
impl SidModel {
    pub(super) fn choose<T>(self, mos6581: T, mos8580: T) -> T {
        match self {
            Self::Mos6581 => mos6581,
            Self::Mos8580 => mos8580,
        }
    }

    /// Write-only registers read as the last byte that the chip saw, for about this long.
    pub(super) fn bus_charge_life(self) -> u64 {
        self.choose(0x1d00, 0xa_2000)
    }

    /// Held by the test bit for about this long, the noise register fills with ones.
    pub(super) fn noise_reset_time(self) -> u64 {
        self.choose(100_000, 0x95_0000)
    }

    /// With no waveform selected, the last output lingers for about this long.
    pub(super) fn output_life(self) -> u64 {
        self.choose(54_000, 800_000)
    }
}
