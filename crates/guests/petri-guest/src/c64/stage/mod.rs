//! A game's screen: a world that scrolls, many sprites, and a panel.

mod map;
mod multiplexer;
mod picture;
mod schedule;
mod scroller;
mod sheets;
mod text;
mod tiles;

use multiplexer::{Multiplexer, at};
pub use picture::Showable;
use scroller::{Scroller, matrix};
pub use sheets::{Drawable, Frame, LargeFrame, LargeSheet, Loadable, Sheet};

use super::chips::vic::{self, Control1};
use super::frames::C64_VIDEO_MODE;
use super::memory::{COLOUR_RAM, MATRIX, SPRITE_POINTERS, with_ram};
use super::raster::{self, *};
use super::screen::TEXT_MEMORY;
use super::{Colour, Mode, Screen, Split, Window};
use crate::critical_section;

crate::assembly!(concat!(
    "; For the map.
__room_the_pictures_of_the_Stage_start = $d000
__room_the_pictures_of_the_Stage_end = $10000
",
    include_str!("interrupt.s")
));

unsafe extern "C" {
    fn c64_start_stage();
    safe fn c64_await_frame(count: u8) -> u16;
    safe fn c64_await_lull();
}

/// The VIC's coordinates of the top left pixel. A sprite shows from the line after its own.
const LEFT: i16 = 31;
const TOP: u8 = 55;
/// The characters of a map take the bitmap's place.
const MAP_CHARACTERS: u8 = 0x08;
/// It lies after the text's matrix, and `raster.s` knows it too.
const EMPTY_SHAPE: u8 = 0x5F;
/// In rounds of waiting, about a third of a frame: more than a turn of the map and a new note take together.
const LEAST_IDLE: u16 = 400;

/// What shows, if not the page of text, and whether there are splits. Each is a static of its own, so that a game has no
/// code for one that it never sets.
static mut SHOWS_MAP: bool = false;
static mut SHOWS_LEVEL: bool = false;
static mut SHOWS_PICTURE: bool = false;
static mut HAS_SPLITS: bool = false;

fn shows_page() -> bool {
    // SAFETY: only the owner of the one stage gets here.
    unsafe { !(SHOWS_MAP || SHOWS_LEVEL || SHOWS_PICTURE) }
}

/// The part of a stage that its interrupt does not use. It is a static, which the 6502 reaches more quickly.
struct Scene {
    sprites: Multiplexer,
    scroller: Scroller,
    height: u8,
    /// `$D011`, `$D016` and `$D018` for the world's corner, and without the matrix.
    first_control: u8,
    mode: [u8; 2],
}

static mut SCENE: Scene =
    Scene { sprites: Multiplexer::EMPTY, scroller: Scroller::NEW, height: 0, first_control: 0, mode: [0; 2] };

#[inline(always)]
fn scene() -> &'static mut Scene {
    let scene = &raw mut SCENE;
    // SAFETY: only the owner of the one stage gets here, and no reference is passed to code that takes another.
    unsafe { &mut *scene }
}

/// A screen for games, much like the ST's.
///
/// Each update, move the view, [`draw`](Self::draw) the sprites, and [`show`](Self::show) it all. It takes `$C000` to `$C7FF`, the
/// first bitmap's memory, and the second CIA's timer B.
pub struct Stage {
    screen: Screen,
    ink: Colour,
    next_shape: u8,
    /// A bit for each of the graphics whose characters have been defined.
    graphics: u16,
    /// The count of frames when the last picture was ready, until it has been waited for.
    pending: Option<u8>,
    idle: u16,
    has_shown: bool,
}

impl Stage {
    /// Its width in pixels.
    pub const WIDTH: i16 = 304;
    /// The characters in a row of text.
    pub const COLUMNS: u8 = 38;
    /// [`scroll_to`](Self::scroll_to) rounds `x` down to a multiple of this.
    pub const SCROLL_STEP: u16 = 1;
    /// How many sprites a frame can have. Eight can share a line, and are free again 24 lines further down.
    pub const MOST_SPRITES: usize = multiplexer::MOST;
    /// How many rows a panel can have.
    pub const MOST_PANEL_ROWS: u8 = 8;

    /// Takes over the monitor, with 192 lines of black.
    ///
    /// # Panics
    /// If there is a `Stage` or a [`Screen`] already.
    pub fn open() -> Self {
        Self::open_with_panel_rows(0)
    }

    /// The same with 168 lines, above a row of text that stands still.
    pub fn open_with_panel() -> Self {
        Self::open_with_panel_rows(1)
    }

    /// The same with so many rows, each of which takes 8 more lines.
    pub fn open_with_panel_rows(rows: u8) -> Self {
        let screen = Screen::open();
        let mut this = Self {
            screen,
            ink: Colour::White,
            next_shape: sheets::FIRST_SHAPE,
            graphics: 0,
            pending: None,
            idle: LEAST_IDLE,
            has_shown: false,
        };
        scene().height = if rows == 0 { 192 } else { 176 - 8 * rows.min(Self::MOST_PANEL_ROWS) };
        C64_PANEL_MODE[0].set(7);
        // SAFETY: a shape's place and the text's pointers. No sprite shows yet.
        unsafe {
            with_ram(|| {
                matrix(0).wrapping_add(64 * usize::from(EMPTY_SHAPE)).write_bytes(0, 64);
                MATRIX.add(SPRITE_POINTERS).write_bytes(EMPTY_SHAPE, 8);
            });
            (SHOWS_PICTURE, HAS_SPLITS) = (false, false);
            c64_start_stage();
        }
        vic::SPRITES_TALL.set(0);
        vic::SPRITES_WIDE.set(0);
        this.start_splits(&[]);
        this.clear();
        vic::SPRITES_ENABLED.set(0xFF);
        this
    }

    /// Its height in lines, without the panel.
    pub fn height(&self) -> i16 {
        scene().height.into()
    }

    fn has_panel(&self) -> bool {
        scene().height < 192
    }

    /// Takes the world, the picture and the text away, and leaves a black page to [`print`](Self::print) on.
    #[inline(never)]
    pub fn clear(&mut self) {
        self.blank(self.ink as u8);
        // SAFETY: the matrix has a byte for each cell.
        unsafe { matrix(scene().scroller.front).write_bytes(b' ', super::screen::CELLS) };
        C64_STAGE_BACKGROUNDS[0].set(Colour::Black as u8);
    }

    /// Shows only the border until the next [`show`](Self::show), and fills colour RAM above the panel.
    #[inline(never)]
    fn blank(&mut self, colour: u8) {
        self.screen.show(Mode::Blank, Window::FULL);
        self.screen.wait_for_frame();
        // SAFETY: this borrows the one stage.
        unsafe {
            if SHOWS_PICTURE {
                picture::bring_shapes_back(self);
            }
            (SHOWS_MAP, SHOWS_LEVEL, SHOWS_PICTURE) = (false, false, false);
        }
        let scene = scene();
        (scene.first_control, scene.mode) = (Control1::DISPLAY_ENABLE.0 | 7, [0, TEXT_MEMORY & 15]);
        scene.scroller.start((0, 0), false);
        // SAFETY: those rows are on the screen.
        unsafe { COLOUR_RAM.write_bytes(colour, usize::from(scene.height / 8 + 1) * usize::from(super::COLUMNS)) };
    }

    fn set_backgrounds(&mut self, colours: [u8; 3]) {
        C64_STAGE_BACKGROUNDS.iter().zip(colours).for_each(|(background, colour)| background.set(colour));
        vic::BACKGROUND[1].set(Colour::numbered(colours[1]).into());
        vic::BACKGROUND[2].set(Colour::numbered(colours[2]).into());
    }

    /// Chooses the world's pixel in the top left corner. Its edges stop the view, but a map's top follows its bottom.
    ///
    /// A steady movement of up to three pixels a frame, in any direction, is prepared over several frames. A turn or a
    /// jump can take half a frame at once, and in a level more.
    pub fn scroll_to(&mut self, x: u16, y: u16) {
        scene().scroller.move_to(x, y);
    }

    /// Moves that corner towards a place, by up to so many pixels a frame across and down, and at most three. Returns
    /// where it is then. However it turns, this spreads the work over frames, for which it may stand still in one.
    /// In a level it also does so rather than drop a frame.
    pub fn follow(&mut self, x: i16, y: i16, speeds: (u8, u8)) -> (i16, i16) {
        scene().scroller.follow((x, y), speeds);
        self.view()
    }

    /// The world's pixel in the top left corner of the next picture. Take it from a sprite's place in the world.
    pub fn view(&self) -> (i16, i16) {
        (scene().scroller.x as i16, scene().scroller.y as i16)
    }

    /// Has the next frame show what has been scrolled and drawn, and waits for it. Returns how many sprites it has. Those
    /// that the VIC has no time for take turns, unless they are [vital](Frame::vital).
    ///
    /// A game that shows a level, or leaves little of each frame free, is not kept waiting until it has its next picture
    /// ready. It answers the joystick a frame later then, and an update that takes too long costs no picture.
    pub fn show(&mut self) -> u8 {
        if !core::mem::replace(&mut self.has_shown, true) {
            // So the first picture has a whole frame to be made in, however long the program took to start.
            self.screen.wait_for_frame();
        }
        let idle = core::mem::take(&mut self.idle) + self.await_picture();
        // SAFETY: this borrows the one stage.
        let (shows_map, shows_level, shows_picture, has_splits) =
            unsafe { (SHOWS_MAP, SHOWS_LEVEL, SHOWS_PICTURE, HAS_SPLITS) };
        let needs_colours = shows_level && tiles::prepare(idle > LEAST_IDLE / 8);
        if shows_map {
            scene().scroller.catch_up::<super::Map>();
        } else if shows_picture {
            picture::keep_drawn_shapes();
        }
        let scene = scene();
        let ((list, sprites), Scroller { x, y, front, .. }) = (scene.sprites.finish(), &scene.scroller);
        let (first, splits) = (scene.first_control ^ *y as u8 & 7, scene.sprites.schedule.splits);
        if has_splits {
            schedule::time_splits(splits, list, sprites, first & 7);
        }
        // The line before the panel's gap has 6 in its low bits.
        let gap_delay =
            if first & 7 == 6 { schedule::delay_past_bad_line(list, sprites, TOP + scene.height) } else { 0 };
        at(&C64_SPLIT_DELAYS, list + splits).set(gap_delay);
        let mode = [first, scene.mode[0] ^ !*x as u8 & 7, front << 4 | scene.mode[1], 0];
        let pointers = ((matrix(*front) as usize + SPRITE_POINTERS) >> 8) as u8;
        c64_await_lull();
        self.pending = critical_section(|| {
            C64_VIDEO_MODE.set(mode);
            C64_STAGE_MATRIX.set(pointers);
            C64_SPRITE_LIST.set(list);
            C64_SPRITE_OFFSET.set(scene.sprites.schedule.offset);
            C64_STAGE_IS_FRESH.set(true);
            if needs_colours {
                // SAFETY: interrupts are masked.
                unsafe { tiles::c64_hook_colours() };
            }
            Some(self.screen.frames())
        });
        if idle >= LEAST_IDLE && !shows_level {
            self.idle = self.await_picture();
        }
        sprites
    }

    /// Waits until the last picture shows. Returns how many rounds that took. They are in assembly, to have a fixed length.
    fn await_picture(&mut self) -> u16 {
        self.pending.take().map_or(0, |count| c64_await_frame(count))
    }

    /// A count that goes up, and round, with each frame of the monitor.
    pub fn frames(&self) -> u8 {
        self.screen.frames()
    }

    /// Sets the border's colour.
    pub fn set_border(&mut self, colour: Colour) {
        vic::BORDER.set(colour.into());
    }

    /// As [`Screen::set_splits`], with lines counted from the stage's top. Among sprites they must be 14 apart, and a
    /// handler must end within a line of its own.
    pub fn set_splits(&mut self, splits: &[Split]) {
        raster::allow_handlers(true);
        // SAFETY: this borrows the one stage.
        unsafe { HAS_SPLITS = true };
        self.start_splits(splits);
    }

    fn start_splits(&mut self, splits: &[Split]) {
        let (gap, schedule) = (self.has_panel().then(|| TOP + scene().height), &mut scene().sprites.schedule);
        raster::start(splits, TOP, STAGE_LEAD, gap);
        schedule.last_line = gap.map_or(TOP + 190, |gap| gap - GAP_LEAD);
        schedule.splits = splits.len().min(Split::MOST) as u8;
        schedule.first_split = if splits.is_empty() { NEVER } else { C64_SPLIT_LINES[0].get() };
    }

    /// As [`Screen::on_frame`].
    pub fn on_frame(&mut self, handler: Option<fn()>) {
        self.screen.on_frame(handler);
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.await_picture();
        C64_STAGE_MATRIX.set(0);
        vic::SPRITES_MULTICOLOUR.set(0);
        vic::SPRITES_BEHIND.set(0);
    }
}
