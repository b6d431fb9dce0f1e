//! The two television standards, which set the clock and the shape of a frame.

/// Which VIC-II the machine has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standard {
    /// The 6569: 312 lines of 63 cycles.
    #[default]
    Pal,
    /// The 6567R8: 263 lines of 65 cycles.
    Ntsc,
}

impl Standard {
    fn choose<T>(self, pal: T, ntsc: T) -> T {
        match self {
            Self::Pal => pal,
            Self::Ntsc => ntsc,
        }
    }

    pub(crate) fn clock_hz(self) -> u64 {
        self.choose(985_248, 1_022_730)
    }

    /// The frequency of the mains, which drives the CIAs' time of day.
    pub(crate) fn mains_hz(self) -> u64 {
        self.choose(50, 60)
    }

    pub(crate) fn lines(self) -> u16 {
        self.choose(312, 263)
    }

    pub(crate) fn cycles_per_line(self) -> u8 {
        self.choose(63, 65)
    }

    pub(crate) fn cycles_per_frame(self) -> u64 {
        u64::from(self.lines()) * u64::from(self.cycles_per_line())
    }

    /// The raster line at the top of the picture.
    pub(crate) fn first_visible_line(self) -> u16 {
        self.choose(16, 28)
    }

    pub(crate) fn visible_lines(self) -> u16 {
        self.choose(272, 247)
    }

    /// The line at whose start a frame counts as complete. NTSC's picture runs on past line 0.
    pub(crate) fn frame_start_line(self) -> u16 {
        self.choose(0, 13)
    }

    /// The cycle in which the pointer of sprite 0 is fetched. The other sprites follow at every second cycle.
    pub(crate) fn first_sprite_cycle(self) -> u8 {
        self.choose(58, 59)
    }
}
