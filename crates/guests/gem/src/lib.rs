//! The look and the manners of a GEM program of 1989: windows, buttons, dialogs and alert boxes.
//!
//! It is all drawn here, so a game that uses it needs no GEM.

#![no_std]
#![forbid(unsafe_code)]

mod alert;
mod button;
mod dialog;

pub use alert::{Alert, Icon};
pub use button::{Button, Look, track};
pub use dialog::Dialog;
use petri_guest::st::{Canvas, Pattern, Point, Rect, Screen, Sprite, Style, font, print_bytes, wait_for_event};

/// The size of a character.
pub const CHAR_WIDTH: i16 = font::WIDTH as i16;
pub const LINE_HEIGHT: i16 = font::HEIGHT as i16;
/// A window's title bar, with the lines above and below it.
pub const TITLE_HEIGHT: i16 = 22;

/// The pointer while the program thinks.
pub const HOURGLASS: Sprite = Sprite::from_art(&[
    ".............",
    ".###########.",
    "..#.......#..",
    " .#.......#. ",
    " .#.#.#.#.#. ",
    " ..#.#.#.#.. ",
    "  ..#.#.#..  ",
    "   ..#.#..   ",
    "   ..#.#..   ",
    "  ..#...#..  ",
    " ..#..#..#.. ",
    " .#.......#. ",
    " .#..#.#..#. ",
    "..#.#.#.#.#..",
    ".###########.",
    ".............",
]);

/// The screen, unless the monitor is the wrong kind. Then the player is told so.
pub fn open_screen() -> Option<Screen> {
    let screen = Screen::open().ok();
    if screen.is_none() {
        print_bytes(b"\x1BEThis game needs a monochrome monitor.\r\nPress a key.\r\n");
        wait_for_event();
    }
    screen
}

pub fn text_width(text: &str) -> i16 {
    CHAR_WIDTH * text.chars().count() as i16
}

/// Draws a line of text in the middle of an area.
pub fn print_centred(canvas: &mut Canvas, area: Rect, style: Style, text: &str) {
    canvas.print(area.at((area.width - text_width(text)) / 2, (area.height - LINE_HEIGHT) / 2), style, text);
}

/// Draws each line of a text below the one before.
pub fn print_lines(canvas: &mut Canvas, mut at: Point, text: &str) {
    for line in text.lines() {
        canvas.print(at, Style::Plain, line);
        at = at.offset(0, LINE_HEIGHT);
    }
}

/// The box in a window's title bar that closes it.
pub const fn closer(window: Rect) -> Rect {
    Rect::new(window.x, window.y, TITLE_HEIGHT, TITLE_HEIGHT)
}

/// Draws an empty window with a shadow and a striped title bar.
pub fn draw_window(canvas: &mut Canvas, window: Rect, title: &str) {
    canvas.fill(Rect::new(window.right(), window.y + 3, 3, window.height), Pattern::BLACK);
    canvas.fill(Rect::new(window.x + 3, window.bottom(), window.width, 3), Pattern::BLACK);
    canvas.fill(window, Pattern::WHITE);
    canvas.outline(window, 1);

    let bar = Rect { height: TITLE_HEIGHT, ..window };
    canvas.outline(bar, 1);
    canvas.fill(Rect::new(bar.x + TITLE_HEIGHT + 2, bar.y + 3, bar.width - TITLE_HEIGHT - 5, 15), Pattern::STRIPES);
    let label = text_width(title) + 2 * CHAR_WIDTH;
    canvas.fill(Rect::new(bar.x + (bar.width - label) / 2, bar.y + 1, label, TITLE_HEIGHT - 2), Pattern::WHITE);
    print_centred(canvas, bar, Style::Plain, title);

    canvas.outline(closer(window), 1);
    canvas.outline(closer(window).inset(5), 2);
    canvas.fill(closer(window).inset(9), Pattern::BLACK);
}
