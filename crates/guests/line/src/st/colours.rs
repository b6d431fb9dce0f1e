//! A colour for each state.

use petri_guest::st::Rgb;

/// From the emptiest state to the fullest.
#[rustfmt::skip]
const SCHEMES: [[u16; 16]; 4] = [
    [0x000, 0x115, 0x227, 0x147, 0x167, 0x075, 0x262, 0x470, 0x770, 0x750, 0x730, 0x711, 0x714, 0x617, 0x757, 0x777],
    [0x000, 0x101, 0x202, 0x302, 0x401, 0x500, 0x610, 0x720, 0x730, 0x740, 0x750, 0x760, 0x771, 0x773, 0x775, 0x777],
    [0x000, 0x002, 0x003, 0x014, 0x025, 0x036, 0x047, 0x056, 0x065, 0x164, 0x273, 0x374, 0x475, 0x576, 0x677, 0x777],
    [0x777, 0x775, 0x763, 0x751, 0x731, 0x612, 0x514, 0x416, 0x227, 0x046, 0x055, 0x052, 0x140, 0x220, 0x111, 0x000],
];

/// Sixteen colours, of which fewer states take some at even steps.
#[derive(Clone, Copy)]
pub struct Colours {
    all: [Rgb; 16],
    scheme: usize,
}

impl Colours {
    pub fn first() -> Self {
        Self { all: SCHEMES[0].map(Rgb), scheme: 0 }
    }

    pub fn next_scheme(&mut self) {
        self.scheme = (self.scheme + 1) % SCHEMES.len();
        self.all = SCHEMES[self.scheme].map(Rgb);
    }

    /// Which of the sixteen a state has.
    pub fn place(state: u8, states: u8) -> u8 {
        ((15 * state + (states - 1) / 2) / (states - 1)).min(15)
    }

    pub fn of_state(&mut self, state: u8, states: u8) -> &mut Rgb {
        &mut self.all[usize::from(Self::place(state, states))]
    }

    pub fn palette(&self, states: u8) -> [Rgb; 16] {
        core::array::from_fn(|state| self.all[usize::from(Self::place(state as u8, states))])
    }
}

pub fn levels(Rgb(colour): Rgb) -> [u8; 3] {
    [8, 4, 0].map(|shift| (colour >> shift) as u8 & 7)
}

/// The place in a palette of the colour that reads best on the first.
pub fn ink(palette: &[Rgb; 16]) -> u8 {
    let brightness =
        |colour| levels(colour).into_iter().zip([3, 6, 1]).map(|(level, weight)| level * weight).sum::<u8>();
    (0..16).max_by_key(|&place| brightness(palette[usize::from(place)]).abs_diff(brightness(palette[0]))).unwrap_or(15)
}
