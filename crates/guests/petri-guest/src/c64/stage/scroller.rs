//! Two video matrices. While the VIC moves one by up to seven pixels, the other is filled with the cells that will be
//! needed next, a few columns each frame. If the guess is wrong, all of it is filled at once.

use crate::c64::memory::cell_offset;
use crate::c64::{Map, ROWS};

crate::assembly!(
    r"
; fn c64_copy_columns(first: u8, end: u8)
c64_copy_columns:
        sta @first+1
@next:  dex
        jmp C64_ROW_COPIES
@first: cpx #0
        bne @next
        rts
C64_ROW_COPIES:
        .rept 25
        lda $ffff,x
        sta $ffff,x
        .endr
        jmp c64_copy_columns@first
"
);

/// Two instructions, with their addresses.
#[repr(C, packed)]
struct RowCopy {
    load: u8,
    from: *const u8,
    store: u8,
    to: *mut u8,
}

unsafe extern "C" {
    fn c64_copy_columns(first: u8, end: u8);
    static mut C64_ROW_COPIES: [RowCopy; ROWS as usize];
}

/// The columns that can show between the wide borders.
const COLUMNS: u8 = 39;
const MATRIX_BYTES: usize = 0x400;

#[unsafe(link_section = ".at.0xC000")]
static mut MATRICES: [[u8; MATRIX_BYTES]; 2] = [[0; _]; _];

pub fn matrix(number: u8) -> *mut u8 {
    (&raw mut MATRICES).cast::<u8>().wrapping_add(MATRIX_BYTES * usize::from(number & 1))
}

/// A map's cell in the top left corner.
type Corner = (u16, u16);

pub struct Scroller {
    pub x: u16,
    pub y: u16,
    /// The last movement that was not 0.
    heading: (i8, i8),
    pub front: u8,
    shown: Option<Corner>,
    hidden: Option<Corner>,
    /// How many columns of the hidden matrix are still to be filled.
    missing: u8,
}

impl Scroller {
    pub const NEW: Self = Self { x: 0, y: 0, heading: (0, 0), front: 0, shown: None, hidden: None, missing: 0 };

    pub fn forget(&mut self) {
        (self.shown, self.hidden) = (None, None);
    }

    pub fn move_to(&mut self, map: &Map, x: u16, y: u16) {
        let (width, height) = map.size();
        let (x, y) =
            (x.min(width.saturating_sub(8 * (u16::from(COLUMNS) - 1))), if y < height { y } else { y % height });
        // A map's height is a multiple of 8, so the low bits tell a small step even across its end.
        let step = |to: u16, from: u16| ((to as u8).wrapping_sub(from as u8) << 5) as i8 >> 5;
        let heading = (step(x, self.x), step(y, self.y));
        if heading != (0, 0) {
            self.heading = heading;
        }
        (self.x, self.y) = (x, y);
    }

    /// Makes the front matrix right for the next frame.
    pub fn catch_up(&mut self, map: &Map) {
        let corner = (self.x / 8, self.y / 8);
        if self.shown != Some(corner) {
            self.aim(map, corner);
            self.fill(self.missing);
            (self.shown, self.hidden, self.front) = (self.hidden, None, self.front ^ 1);
        } else if let Some((next, frames)) = self.next_corner(map) {
            let is_fresh = self.aim(map, next);
            if !is_fresh || frames < 4 {
                self.fill(self.missing.div_ceil(frames));
            }
        }
    }

    /// The corner that the movement leads to, and the frames until then.
    fn next_corner(&self, map: &Map) -> Option<(Corner, u8)> {
        let (mut x, mut y) = (self.x as i8 & 7, self.y as i8 & 7);
        for frames in 1..=8 {
            (x, y) = (x + self.heading.0, y + self.heading.1);
            if (x | y) & !7 != 0 {
                let row = match (self.y / 8).checked_add_signed((y >> 3).into()) {
                    None => map.rows - 1,
                    Some(row) if row == map.rows => 0,
                    Some(row) => row,
                };
                return Some((((self.x / 8).checked_add_signed((x >> 3).into())?, row), frames));
            }
        }
        None
    }

    /// Points the copying code at a corner, unless it does so already.
    #[inline(never)]
    fn aim(&mut self, map: &Map, corner @ (column, row): Corner) -> bool {
        if self.hidden.replace(corner) == Some(corner) {
            return false;
        }
        self.missing = COLUMNS;
        let (stride, top) = (usize::from(map.columns), map.cells.wrapping_add(column.into()));
        let (mut from, mut to) = (top.wrapping_add(stride * usize::from(row)), matrix(self.front ^ 1));
        let wrap_at = u8::try_from(map.rows - row - 1).unwrap_or(u8::MAX);
        let copies = (&raw mut C64_ROW_COPIES).cast::<RowCopy>();
        for index in 0..ROWS {
            // SAFETY: the code is not running. A map has 25 rows at least, and spare cells after its last.
            unsafe { ((*copies.add(index.into())).from, (*copies.add(index.into())).to) = (from, to) };
            from = if index == wrap_at { top } else { from.wrapping_add(stride) };
            to = to.wrapping_add(cell_offset(0, 1));
        }
        true
    }

    fn fill(&mut self, columns: u8) {
        if columns > 0 {
            // SAFETY: `aim` has set the addresses.
            unsafe { c64_copy_columns(self.missing - columns, self.missing) };
            self.missing -= columns;
        }
    }
}
