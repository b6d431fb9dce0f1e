//! The two border flip-flops. Each changes only when the beam meets an edge exactly, so moving the edge past the beam
//! keeps a border open.

use super::registers::*;

pub struct Border {
    /// Covers everything with the border colour.
    main: bool,
    /// Blanks the graphics, and keeps the main flip-flop from opening.
    pub vertical: bool,
    /// The bottom edge has been met; `vertical` follows at the next line or left edge.
    below_window: bool,
}

impl Border {
    pub fn new() -> Self {
        Self { main: true, vertical: true, below_window: true }
    }

    pub fn compare_y(&mut self, raster: u16, registers: &Registers) {
        let top = if registers.has(CONTROL_1, ROWS_25) { 51 } else { 55 };
        if raster == top && registers.has(CONTROL_1, DISPLAY_ENABLE) {
            self.vertical = false;
            self.below_window = false;
        }
        self.compare_bottom(raster, registers);
    }

    fn compare_bottom(&mut self, raster: u16, registers: &Registers) {
        self.below_window |= raster == if registers.has(CONTROL_1, ROWS_25) { 251 } else { 247 };
    }

    pub fn latch_vertical(&mut self) {
        self.vertical = self.below_window;
    }

    /// The main flip-flop's new state, if it changes in this cycle.
    #[inline(always)]
    pub fn compare_x(&mut self, cycle: u8, raster: u16, registers: &Registers) -> Option<bool> {
        let (left, right) = if registers.has(CONTROL_2, COLUMNS_40) { (17, 57) } else { (18, 56) };
        let closed = if cycle == left {
            self.compare_bottom(raster, registers);
            self.latch_vertical();
            self.main && self.vertical
        } else {
            self.main || cycle == right
        };
        (closed != std::mem::replace(&mut self.main, closed)).then_some(closed)
    }
}
