//! A game's screen: a map that scrolls, many sprites, and a panel.

mod backdrop;
mod sheets;
mod sprites;
mod tiles;

use backdrop::Backdrop;
pub use sheets::{Frame, Sheet};

use super::assets::{PlanarMap, PlanarPicture};
use super::surface::Group;
use super::{Font, Graphics, Pages, Rect, Rgb, Surface};
use crate::assets::wrap_frame;
use crate::view::step_towards;

/// The stage on the colour monitor: 320 by 200 pixels.
pub type Stage = PlanarStage<4>;
/// The stage on the monochrome monitor: 640 by 400 pixels.
pub type MonoStage = PlanarStage<1>;

/// Draws the backdrop on a screen, after so many frames.
type Prepare<const PLANES: usize> = fn(&mut Backdrop<PLANES>, &mut [Group<PLANES>], u8);

/// A screen for games, much like the C64's.
///
/// Each update, move the view, [`draw`](Self::draw) the sprites, and [`show`](Self::show) it all.
/// Copying the backdrop takes four fifths of a colour frame, so most games [`set_pace`](Pages::set_pace) to 2.
pub struct PlanarStage<const PLANES: usize> {
    pages: Pages<PLANES>,
    backdrop: Backdrop<PLANES>,
    /// For a level.
    prepare: Option<Prepare<PLANES>>,
    /// Whether the hidden screen has had its backdrop.
    is_prepared: bool,
    /// Whether any picture has been begun.
    has_begun: bool,
    sprites: u8,
    ink: u8,
    font: Option<&'static Font>,
}

impl<const PLANES: usize> PlanarStage<PLANES> {
    /// Its width in pixels.
    pub const WIDTH: i16 = Surface::<PLANES>::WIDTH;
    /// The characters in a row of text.
    pub const COLUMNS: u8 = (Self::WIDTH / 8) as u8;
    /// [`scroll_to`](Self::scroll_to) rounds `x` down to a multiple of this, unless there is a blitter, as in an STE.
    pub const SCROLL_STEP: u16 = backdrop::STEP;
    /// How many rows a panel can have.
    pub const MOST_PANEL_ROWS: u8 = 8;
    const LINES: i16 = Surface::<PLANES>::HEIGHT;
    const ROW: i16 = Surface::<PLANES>::TEXT_HEIGHT;

    /// Takes over the monitor, which turns black. With the other monitor, or if the screen is in use, the program says so
    /// and ends.
    pub fn open() -> Self {
        Self::open_with_panel_rows(0)
    }

    /// The same with a row of text below, which stands still. That leaves 184 lines in colour, and 368 in monochrome.
    pub fn open_with_panel() -> Self {
        Self::open_with_panel_rows(1)
    }

    /// The same with so many rows, each of which takes the lines of one more.
    pub fn open_with_panel_rows(rows: u8) -> Self {
        let lines =
            Self::LINES - if rows == 0 { 0 } else { Self::ROW * i16::from(rows.min(Self::MOST_PANEL_ROWS) + 1) };
        super::blitter::look();
        // SAFETY: the one owner of the monitor keeps it.
        let (pages, backdrop) = (Pages::open(), unsafe { Backdrop::new(lines as u16) });
        let mut this = Self {
            pages,
            backdrop,
            prepare: None,
            is_prepared: false,
            has_begun: false,
            sprites: 0,
            ink: 15,
            font: None,
        };
        this.clear();
        this
    }

    /// Its height in lines, without the panel.
    pub fn height(&self) -> i16 {
        self.backdrop.lines as i16
    }

    /// Takes the map and the text away, and leaves a page in the first colour to [`print`](Self::print) on.
    pub fn clear(&mut self) {
        self.prepare = None;
        self.backdrop.reset();
        self.backdrop.page().0.as_flattened_mut().fill(0);
    }

    /// Shows a map and its palette in place of the page, from the next frame on. Its top follows its bottom.
    pub fn set_map(&mut self, map: &'static PlanarMap<PLANES>) {
        self.clear();
        self.backdrop.set_map(*map, map.size(), true);
        self.pages.set_palette(map.palette);
    }

    /// Makes a picture the page, and takes its palette.
    pub fn set_picture(&mut self, picture: &PlanarPicture<PLANES>) {
        self.prepare = None;
        self.backdrop.reset();
        self.backdrop.page().draw_picture(picture);
        self.pages.set_palette(picture.palette());
    }

    /// Chooses the world's pixel in the top left corner. Its edges stop the view, but a map's top follows its bottom.
    ///
    /// In colour, 4 pixels across take a fifth of a frame. So do two lines, if the world is wider than the screen. A jump takes
    /// a third of a second.
    pub fn scroll_to(&mut self, x: u16, y: u16) {
        self.backdrop.scroll_to(x, y);
    }

    /// Moves that corner towards a place, by up to so many pixels a frame across and down. Returns where it is then.
    pub fn follow(&mut self, x: i16, y: i16, (across, down): (u8, u8)) -> (i16, i16) {
        let (backdrop, frames) = (&mut self.backdrop, self.pages.pace.max(1));
        let step = |from: u16, to, last, speed: u8| {
            from.wrapping_add_signed(step_towards(from, to, last, speed.saturating_mul(frames)).into())
        };
        (backdrop.x, backdrop.y) =
            (step(backdrop.x, x, backdrop.last.0, across), step(backdrop.y, y, backdrop.last.1, down));
        self.view()
    }

    /// The world's pixel in the top left corner of the next picture. Take it from a sprite's place in the world.
    pub fn view(&self) -> (i16, i16) {
        (self.backdrop.left() as i16, self.backdrop.y as i16)
    }

    /// Adds a sprite to the next frame, in front of those before, with its top left corner at this place of the screen.
    pub fn draw(&mut self, frame: Frame<PLANES>, x: i16, y: i16) {
        let (lines, background) = (self.height(), self.backdrop.map.as_ref().map_or(0, |map| map.background as u8));
        let shows = frame.draw(&mut self.surface(), lines, x, y, background);
        self.sprites = self.sprites.saturating_add(shows.into());
    }

    /// The next frame, with its backdrop and the sprites so far, to draw anything else on.
    pub fn surface(&mut self) -> Surface<'_, PLANES> {
        if !core::mem::replace(&mut self.has_begun, true) {
            // So the first picture takes the same frames, however long the program took to start.
            super::wait_for_frame();
        }
        let (frames, screen) = (self.pages.pace.max(1), self.pages.hidden());
        match (core::mem::replace(&mut self.is_prepared, true), self.prepare) {
            (true, _) => {}
            (false, Some(prepare)) => prepare(&mut self.backdrop, screen.0, frames),
            (false, None) => {
                self.backdrop.catch_up();
                self.backdrop.copy_to(screen.0);
            }
        }
        screen
    }

    /// Has the next frame show what has been scrolled and drawn, and waits for it. Returns how many sprites it has.
    pub fn show(&mut self) -> u8 {
        self.surface();
        self.pages.flip();
        self.is_prepared = false;
        core::mem::take(&mut self.sprites)
    }

    /// A count that goes up, and round, with each frame of the monitor.
    pub fn frames(&self) -> u8 {
        super::hooks::FRAMES.get() as u8
    }

    /// Sets the place in the palette of text that is printed from now on. At first it is the last, and so the brightest.
    pub fn set_ink(&mut self, colour: u8) {
        self.ink = colour;
    }

    /// Writes on the page, in cells of characters. While a map shows, this does nothing.
    pub fn print(&mut self, column: u8, row: u8, text: impl AsRef<[u8]>) {
        if self.backdrop.map.is_none() {
            self.backdrop.page().print_in(self.font, column, Self::ROW * i16::from(row), text.as_ref(), [0, self.ink]);
        }
    }

    /// Writes in the panel's first row, if there is one.
    pub fn print_in_panel(&mut self, column: u8, text: impl AsRef<[u8]>) {
        self.print_in_panel_row(column, 0, text);
    }

    /// Writes in one of its rows, counted from 0.
    pub fn print_in_panel_row(&mut self, column: u8, row: u8, text: impl AsRef<[u8]>) {
        let (y, colours) = (self.panel_line(row), [0, self.ink]);
        self.pages.hidden().print_in(self.font, column, y, text.as_ref(), colours);
        self.pages.shown().print_in(self.font, column, y, text.as_ref(), colours);
    }

    /// Empties the panel.
    pub fn clear_panel(&mut self) {
        let area = Rect::new(0, self.height(), Self::WIDTH, Self::LINES - self.height());
        self.pages.hidden().fill(area, 0);
        self.pages.shown().fill(area, 0);
    }

    fn panel_line(&self, row: u8) -> i16 {
        self.height() + Self::ROW / 2 + Self::ROW * i16::from(row)
    }

    /// The pace, the palette, fades and splits.
    pub fn pages(&mut self) -> &mut Pages<PLANES> {
        &mut self.pages
    }
}

impl Stage {
    /// Gives text that is printed from now on these letters.
    pub fn set_font(&mut self, font: &'static Font) {
        self.font = Some(font);
    }

    /// The place in the palette of the colour that is nearest to this one.
    pub fn colour(&self, wanted: Rgb) -> u8 {
        nearest(&self.pages.palette, wanted)
    }

    /// Puts one of these frames into the panel, with its top left cell in a column and a row.
    pub fn put_in_panel(&mut self, graphics: &'static Graphics, frame: u8, column: u8, row: u8) {
        const LINE_BYTES: usize = 160;
        let ([columns, rows], top) = (graphics.grid, self.panel_line(row));
        let mut cells =
            graphics.cells.wrapping_add(usize::from(wrap_frame(frame, graphics.count)) * usize::from(columns * rows));
        let screens = [self.pages.hidden().0.as_mut_ptr(), self.pages.shown().0.as_mut_ptr()];
        for y in (top..=Self::LINES - 8).step_by(8).take(rows.into()) {
            for (across, column) in (column..Self::COLUMNS).take(columns.into()).enumerate() {
                let mut offset = LINE_BYTES * usize::from(y as u16) + usize::from(column / 2 * 8 + column % 2);
                // SAFETY: the cell is in the frame, and on the screen.
                unsafe {
                    for line in &*cells.add(across) {
                        for screen in screens {
                            (0..4).for_each(|plane| *screen.cast::<u8>().add(offset + 2 * plane) = line[plane]);
                        }
                        offset += LINE_BYTES;
                    }
                }
            }
            cells = cells.wrapping_add(columns.into());
        }
    }
}

/// Among equals the first, since a palette that is not full is filled up with white.
fn nearest(palette: &[Rgb; 16], wanted: Rgb) -> u8 {
    let distance = |colour: Rgb| {
        [0, 4, 8].map(|shift| (colour.0 >> shift & 7).abs_diff(wanted.0 >> shift & 7)).iter().sum::<u16>()
    };
    (0..16).min_by_key(|&place| distance(palette[usize::from(place)])).unwrap_or(0)
}
