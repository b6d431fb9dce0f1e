//! The board on the screen. A mark is flipped onto its square, and flipped off again, so only changes cost time.

use petri_automata::killer::{SIDE, Square, Squares};
use petri_guest::st::{Canvas, Pattern, Point, Rect, Sprite};

/// The board with its margin.
pub const AREA: Rect = Rect::new(0, 0, 408, 400);
/// Where the top left grid lines cross.
const ORIGIN: Point = Point::new(16, 10);
const PITCH: i16 = 18;
const LENGTH: i16 = PITCH * SIDE as i16;

/// What can be on a square. Marks that share one do not overlap, and only cells, the Killer and the preview cover
/// its centre.
#[derive(Clone, Copy)]
pub enum Mark {
    Killer,
    Cell,
    /// The Killer can go here, or a start cell can.
    Reach,
    Hint,
    /// The preview's cells: one that will be born, and one that will die.
    Birth,
    Dying,
    /// Outside the board: where the next generation would escape, and where one has.
    Warning,
    Escaped,
}

impl Mark {
    const ALL: [Self; 8] =
        [Self::Killer, Self::Cell, Self::Reach, Self::Hint, Self::Birth, Self::Dying, Self::Warning, Self::Escaped];

    #[rustfmt::skip]
    pub fn sprite(self) -> &'static Sprite {
        match self {
            Self::Killer => const { &Sprite::from_art(&[
                "     #####     ",
                "   #########   ",
                "  ###########  ",
                " ############# ",
                " ############# ",
                "###############",
                "###############",
                "###############",
                "###############",
                "###############",
                " ############# ",
                " ############# ",
                "  ###########  ",
                "   #########   ",
                "     #####     ",
            ]) },
            Self::Cell => const { &Sprite::from_art(&[
                "",
                "",
                "     #####     ",
                "    ##...##    ",
                "   #.......#   ",
                "  ##.......##  ",
                "  #...###...#  ",
                "  #...###...#  ",
                "  #...###...#  ",
                "  ##.......##  ",
                "   #.......#   ",
                "    ##...##    ",
                "     #####     ",
            ]) },
            Self::Reach => const { &Sprite::from_art(&[
                "####       ####",
                "###         ###",
                "##           ##",
                "#             #",
                "", "", "", "", "", "", "",
                "#             #",
                "##           ##",
                "###         ###",
                "####       ####",
            ]) },
            Self::Hint => const { &Sprite::from_art(&[
                "###############",
                "###############",
                "#####     #####",
                "####       ####",
                "###         ###",
                "##           ##",
                "##           ##",
                "##           ##",
                "##           ##",
                "##           ##",
                "###         ###",
                "####       ####",
                "#####     #####",
                "###############",
                "###############",
            ]) },
            Self::Birth => const { &Sprite::from_art(&[
                "", "", "", "", "",
                "       #       ",
                "       #       ",
                "     #####     ",
                "       #       ",
                "       #       ",
            ]) },
            Self::Dying => const { &Sprite::from_art(&[
                "",
                "",
                "     # # #     ",
                "    #     #    ",
                "   #       #   ",
                "  #         #  ",
                "",
                "  #    #    #  ",
                "",
                "  #         #  ",
                "   #       #   ",
                "    #     #    ",
                "     # # #     ",
            ]) },
            Self::Warning => const { &Sprite::from_art(&[
                "", "", "",
                "       #       ",
                "      ###      ",
                "      #.#      ",
                "     ##.##     ",
                "     ##.##     ",
                "    #######    ",
                "    ###.###    ",
                "   #########   ",
            ]) },
            Self::Escaped => const { &Sprite::from_art(&[
                "", "", "",
                "     #####     ",
                "    ##...##    ",
                "   ##.###.##   ",
                "   ##.###.##   ",
                "   ##.###.##   ",
                "   ###...###   ",
                "    #######    ",
                "     #####     ",
            ]) },
        }
    }
}

/// The squares that have each mark.
#[derive(Clone, Copy)]
pub struct Marks([Squares; Mark::ALL.len()]);

impl Marks {
    pub const NONE: Self = Self([Squares::NONE; _]);
}

impl core::ops::Index<Mark> for Marks {
    type Output = Squares;

    fn index(&self, mark: Mark) -> &Squares {
        &self.0[mark as usize]
    }
}

impl core::ops::IndexMut<Mark> for Marks {
    fn index_mut(&mut self, mark: Mark) -> &mut Squares {
        &mut self.0[mark as usize]
    }
}

pub struct Board {
    shown: Marks,
}

impl Board {
    /// Draws the empty grid.
    pub fn new(canvas: &mut Canvas) -> Self {
        for offset in (0..=LENGTH).step_by(PITCH as usize) {
            canvas.fill(Rect::new(ORIGIN.x + offset, ORIGIN.y, 1, LENGTH + 1), Pattern::BLACK);
            canvas.fill(Rect::new(ORIGIN.x, ORIGIN.y + offset, LENGTH + 1, 1), Pattern::BLACK);
        }
        Self { shown: Marks::NONE }
    }

    pub fn show(&mut self, canvas: &mut Canvas, marks: &Marks) {
        for mark in Mark::ALL {
            self.shown[mark].differences(&marks[mark]).for_each(|square| flip(canvas, mark, square));
        }
        self.shown = *marks;
    }

    /// Moves just the Killer, which is quick enough to answer a click at once.
    pub fn show_jump(&mut self, canvas: &mut Canvas, from: Square, to: Square) {
        for (mark, square) in Mark::ALL.map(|mark| (mark, to)).into_iter().chain([(Mark::Killer, from)]) {
            if self.shown[mark].contains(square) {
                self.shown[mark].remove(square);
                flip(canvas, mark, square);
            }
        }
        self.shown[Mark::Killer].insert(to);
        flip(canvas, Mark::Killer, to);
    }
}

fn flip(canvas: &mut Canvas, mark: Mark, square: Square) {
    // The margin is narrower than a square, so what is in it moves up to the board.
    let place = |index: i8| (PITCH * i16::from(index) + 2).clamp(-13, LENGTH);
    canvas.flip_sprite(ORIGIN.offset(place(square.column), place(square.row)), mark.sprite());
}

pub fn square_at(point: Point) -> Option<Square> {
    let index = |offset: i16| (offset / PITCH) as i8;
    let is_inside = Rect::new(ORIGIN.x, ORIGIN.y, LENGTH, LENGTH).contains(point);
    is_inside.then(|| Square::new(index(point.x - ORIGIN.x), index(point.y - ORIGIN.y)))
}
