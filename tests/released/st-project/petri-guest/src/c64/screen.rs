//! The video mode, frame timing, and text.

use super::memory::{CHARACTERS, COLOUR_RAM, MATRIX, cell_offset, cells_that_fit, transfer, with_ram};
use super::{Bitmap, Colour, font};
use crate::critical_section;
use crate::volatile::{Register, Volatile};

crate::assembly!(include_str!("frame.s"));
crate::assembly!(
    r"
c64_hook_frames:
        lda #<c64_frame_handler
        sta c64_frame_hook+1
        lda #>c64_frame_handler
        sta c64_frame_hook+2
        lda #$20                        ; JSR
        sta c64_frame_hook
        rts
"
);

unsafe extern "C" {
    fn c64_start_frames();
    fn c64_stop_frames();
    fn c64_hook_frames();
    fn c64_expand_bits(rows: u8, clear: u8, set: u8);
}

/// Cells in a row.
pub const COLUMNS: u8 = 40;
/// Rows of cells.
pub const ROWS: u8 = 25;
pub(super) const CELLS: usize = COLUMNS as usize * ROWS as usize;

// SAFETY: the chips' registers, and the KERNAL's colour for text.
const BORDER: Register<u8> = unsafe { Register::at(0xD020) };
const BACKGROUND: Register<u8> = unsafe { Register::at(0xD021) };
const HOST_OUTPUT: Register<u8> = unsafe { Register::at(0xD7FE) };
const KERNAL_COLOUR: Register<u8> = unsafe { Register::at(0x0286) };

const BITMAP_MODE: u8 = 0x20;
const DISPLAY_ENABLE: u8 = 0x10;
const ALL_ROWS: u8 = 0x08;
const RESTING_SCROLL: u8 = 3;
const ALL_COLUMNS: u8 = 0x08;
const MULTICOLOUR_MODE: u8 = 0x10;

/// `$D011`, `$D016`, `$D018` and the bank bits of `$DD00`, for the next frame.
type VideoMode = [u8; 4];
const KERNAL_MODE: VideoMode = [DISPLAY_ENABLE | ALL_ROWS | RESTING_SCROLL, ALL_COLUMNS, 0x14, 3];

#[unsafe(no_mangle)]
static C64_VIDEO_MODE: Volatile<VideoMode> = Volatile::new(KERNAL_MODE);
#[unsafe(no_mangle)]
static C64_OPEN_BORDER: Volatile<bool> = Volatile::new(false);
#[unsafe(no_mangle)]
static C64_FRAMES: Volatile<u8> = Volatile::new(0);
static IS_OPEN: Volatile<bool> = Volatile::new(false);
static FRAME_HANDLER: Volatile<Option<fn()>> = Volatile::new(None);

/// What the monitor shows. Text and the first bitmap share their colours, so draw one afresh after the other.
#[derive(Clone, Copy)]
pub enum Mode {
    /// Only the border.
    Blank,
    /// 40 by 25 characters.
    Text,
    /// 320 by 200 pixels, with two colours in each cell.
    Hires(Bitmap),
    /// 160 by 200 wide pixels, with the background and three more colours in each cell.
    Multicolour(Bitmap),
}

/// Which lines of the picture show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// `None` for all 200 lines. Or 192 of them, from this line on, which is 0 to 7.
    pub scroll: Option<u8>,
    /// Takes away the border above and below, so that sprites show there. So do the lines that scrolling hides.
    pub open: bool,
}

impl Window {
    /// All 200 lines, inside the border.
    pub const FULL: Self = Self { scroll: None, open: false };
}

/// The monitor. Dropping it brings back the KERNAL's screen.
pub struct Screen {
    colours_before: [u8; 2],
}

impl Screen {
    /// Takes over the monitor, and shows empty text on black.
    ///
    /// # Panics
    /// If there is a `Screen` already.
    pub fn open() -> Self {
        assert!(!IS_OPEN.replace(true), "the screen is in use");
        let mut screen = Self { colours_before: [BORDER.get(), BACKGROUND.get()] };
        screen.show(Mode::Blank, Window::FULL);
        screen.set_colours(Colour::Black, Colour::Black);
        // SAFETY: the interrupt is not ours yet, and `drop` gives it back.
        unsafe { c64_start_frames() };
        (0..=u8::MAX).for_each(|code| screen.define_character(code, &font::glyph(code)));
        screen.clear_text(Colour::White);
        screen.show(Mode::Text, Window::FULL);
        screen
    }

    /// Sets what shows from the next frame on. The change never tears.
    pub fn show(&mut self, mode: Mode, window: Window) {
        let lines = match window.scroll {
            None => ALL_ROWS | RESTING_SCROLL,
            Some(line) => !line & 7 | if window.open { ALL_ROWS } else { 0 },
        };
        let [first, second, memory, bank] = match mode {
            Mode::Blank => [0, 0, 0, 0],
            Mode::Text => [DISPLAY_ENABLE, 0, 0x46, 0],
            Mode::Hires(bitmap) => [DISPLAY_ENABLE | BITMAP_MODE, 0, bitmap.memory_bits(), bitmap.bank_bits()],
            Mode::Multicolour(bitmap) => {
                [DISPLAY_ENABLE | BITMAP_MODE, MULTICOLOUR_MODE, bitmap.memory_bits(), bitmap.bank_bits()]
            }
        };
        critical_section(|| {
            C64_VIDEO_MODE.set([first | lines, second | ALL_COLUMNS, memory, bank]);
            C64_OPEN_BORDER.set(window.open);
        });
    }

    /// Sets the colours of the border and of the background.
    pub fn set_colours(&mut self, border: Colour, background: Colour) {
        BORDER.set(border as u8);
        BACKGROUND.set(background as u8);
    }

    /// A count that goes up, and round, each time that the beam leaves the picture.
    pub fn frames(&self) -> u8 {
        C64_FRAMES.get()
    }

    /// Waits until the beam leaves the picture.
    pub fn wait_for_frame(&self) {
        let now = self.frames();
        while self.frames() == now {}
    }

    /// Has a function called from an interrupt each time that the beam leaves the picture, or none.
    pub fn on_frame(&mut self, handler: Option<fn()>) {
        critical_section(|| {
            FRAME_HANDLER.set(handler);
            // SAFETY: the code that this changes cannot be running.
            unsafe { c64_hook_frames() };
        });
    }

    /// Fills the text with spaces, in a colour that [`Screen::put`] keeps.
    pub fn clear_text(&mut self, colour: Colour) {
        // SAFETY: both hold a byte for each cell.
        unsafe {
            with_ram(|| MATRIX.write_bytes(b' ', CELLS));
            COLOUR_RAM.write_bytes(colour as u8, CELLS);
        }
    }

    /// Writes ASCII text or codes of the [`font`] in a colour. What does not fit the row is left out.
    pub fn print(&mut self, column: u8, row: u8, text: impl AsRef<[u8]>, colour: Colour) {
        fn print(screen: &mut Screen, column: u8, row: u8, text: &[u8], colour: Colour) {
            let count = cells_that_fit(column, row, text.len());
            // SAFETY: those cells are on the screen.
            unsafe { COLOUR_RAM.add(cell_offset(column, row)).write_bytes(colour as u8, count.into()) };
            screen.put(column, row, text);
        }
        print(self, column, row, text.as_ref(), colour);
    }

    /// Writes text, and leaves the colours as they are.
    pub fn put(&mut self, column: u8, row: u8, text: &[u8]) {
        let (to, count) = (MATRIX.wrapping_add(cell_offset(column, row)), cells_that_fit(column, row, text.len()));
        // SAFETY: those cells are on the screen.
        with_ram(|| unsafe { to.copy_from_nonoverlapping(text.as_ptr(), count.into()) });
    }

    /// Writes rows of eight characters downwards from a cell: `codes[1]` for each set bit, and `codes[0]` for the
    /// others. Nothing is written unless all of it fits.
    pub fn put_bits(&mut self, column: u8, row: u8, rows: &[u8], codes: [u8; 2]) {
        if column <= COLUMNS - 8 && (1..=ROWS.saturating_sub(row).into()).contains(&rows.len()) {
            let to = MATRIX.wrapping_add(cell_offset(column, row));
            // SAFETY: it fits.
            transfer(rows.as_ptr(), to, || unsafe { c64_expand_bits(rows.len() as u8, codes[0], codes[1]) });
        }
    }

    /// Changes the picture of a code, wherever it is in the text.
    pub fn define_character(&mut self, code: u8, glyph: &font::Glyph) {
        // SAFETY: there is room for every code.
        with_ram(|| unsafe { CHARACTERS.cast::<font::Glyph>().add(code.into()).write(*glyph) });
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.hide_sprites();
        self.clear_text(Colour::numbered(KERNAL_COLOUR.get()));
        C64_OPEN_BORDER.set(false);
        critical_section(|| C64_VIDEO_MODE.set(KERNAL_MODE));
        self.wait_for_frame();
        self.set_colours(Colour::numbered(self.colours_before[0]), Colour::numbered(self.colours_before[1]));
        // SAFETY: `open` started them.
        unsafe { c64_stop_frames() };
        IS_OPEN.set(false);
    }
}

#[unsafe(no_mangle)]
extern "C" fn c64_frame_handler() {
    if let Some(handler) = FRAME_HANDLER.get() {
        handler();
    }
}

/// Writes bytes to Petri's standard output, and not to the screen. A real C64 ignores them.
pub fn print_bytes(bytes: &[u8]) {
    bytes.iter().for_each(|&byte| HOST_OUTPUT.set(byte));
}
