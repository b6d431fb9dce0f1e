//! The window right of the board: the status, a page for messages and scores, and the buttons.

use gem::{Button, Icon, LINE_HEIGHT, Look};
use petri_automata::killer::scores::{PLACES, Table};
use petri_automata::killer::{Game, Rule};
use petri_guest::st::{Canvas, Key, Pattern, Point, Rect, Style};

use crate::board::Mark;

/// The desktop that the window lies on.
pub const DESK: Rect = Rect::new(408, 0, 232, 400);
const WINDOW: Rect = Rect::new(416, 5, 216, 388);
const STATUS: Point = WINDOW.at(8, 26);
pub const PAGE: Rect = Rect::new(424, 103, 200, 200);
const BUTTONS: Point = WINDOW.at(6, 308);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Undo,
    Hint,
    Preview,
    Rule,
    Scores,
    Help,
    Restart,
    New,
    Quit,
}

impl Command {
    pub const ALL: [Self; 9] = [
        Self::Undo,
        Self::Hint,
        Self::Preview,
        Self::Rule,
        Self::Scores,
        Self::Help,
        Self::Restart,
        Self::New,
        Self::Quit,
    ];

    /// The command under the pointer, and the area that gives it.
    pub fn at(point: Point) -> Option<(Self, Rect)> {
        let buttons = Self::ALL.into_iter().map(|command| (command, command.button().area));
        buttons.chain([(Self::Quit, gem::closer(WINDOW))]).find(|(_, area)| area.contains(point))
    }

    pub fn of_key(key: Key) -> Option<Self> {
        match key {
            Key::Undo => Some(Self::Undo),
            Key::Help | Key::Function(1) => Some(Self::Help),
            Key::Char(letter) => {
                b"uhprs?anq".iter().position(|known| known.eq_ignore_ascii_case(&letter)).map(|index| Self::ALL[index])
            }
            _ => None,
        }
    }

    fn button(self) -> Button<'static> {
        const LABELS: [&str; 9] = ["Undo", "Hint", "Preview", "Rule...", "Scores", "Help", "Restart", "New", "Quit"];
        let (column, row) = (self as i16 % 3, self as i16 / 3);
        Button::new(BUTTONS.x + 69 * column, BUTTONS.y + 26 * row, 66, LABELS[self as usize])
    }
}

/// What the page shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    /// A headline and a few more words, above the key to the board's marks.
    Advice(&'static str, &'static str),
    /// A warning in the manner of an alert box, which does not stop the game.
    Notice(&'static str),
    /// With one place picked out, perhaps.
    Scores(Table, Option<usize>),
    /// Someone else draws it.
    Lent,
}

/// Remembers what it has drawn, and draws only what changes.
pub struct Panel {
    numbers: [Option<u16>; 4],
    terms: Option<(Rule, bool)>,
    page: Page,
    looks: [Option<Look>; Command::ALL.len()],
}

impl Panel {
    pub fn new(canvas: &mut Canvas) -> Self {
        canvas.fill(DESK, Pattern::GREY);
        canvas.fill(Rect { width: 1, ..DESK }, Pattern::BLACK);
        gem::draw_window(canvas, WINDOW, "KILLER");
        gem::print_lines(canvas, STATUS, "Generation      Cells\nScore           Chain");
        for y in [PAGE.y - 4, PAGE.bottom() + 3] {
            canvas.fill(Rect { y, height: 1, ..WINDOW }, Pattern::BLACK);
        }
        Self { numbers: [None; 4], terms: None, page: Page::Lent, looks: [None; _] }
    }

    pub fn show_status(&mut self, canvas: &mut Canvas, game: &Game, is_ranked: bool) {
        let numbers = [(game.generation, 88, 0), (game.cells.len(), 176, 0), (game.score, 88, 1), (game.chain, 176, 1)];
        for ((number, x, line), shown) in numbers.into_iter().zip(&mut self.numbers) {
            if shown.replace(number) != Some(number) {
                let width = if x == 88 { 5 } else { 3 };
                canvas.print(STATUS.offset(x, line * LINE_HEIGHT), Style::Plain, format_args!("{number:<width$}"));
            }
        }
        if self.terms.replace((game.rule, is_ranked)) != Some((game.rule, is_ranked)) {
            let [a, b, c, d] = game.rule.limits();
            let at = STATUS.offset(0, 2 * LINE_HEIGHT);
            canvas.print(at, Style::Plain, format_args!("Rule       {a}-{b}-{c}-{d}"));
            let ranking = if is_ranked { "This game is ranked.    " } else { "This game is not ranked." };
            canvas.print(at.offset(0, LINE_HEIGHT), Style::Plain, ranking);
        }
    }

    pub fn show_buttons(&mut self, canvas: &mut Canvas, looks: [Look; Command::ALL.len()]) {
        for ((command, look), shown) in Command::ALL.into_iter().zip(looks).zip(&mut self.looks) {
            if shown.replace(look) != Some(look) {
                command.button().draw(canvas, look);
            }
        }
    }

    pub fn show_page(&mut self, canvas: &mut Canvas, page: Page) {
        let before = core::mem::replace(&mut self.page, page);
        let keeps_legend = matches!((before, page), (Page::Advice(..), Page::Advice(..)));
        if page == before || page == Page::Lent {
            return;
        }
        canvas.fill(if keeps_legend { Rect { height: 5 * LINE_HEIGHT, ..PAGE } } else { PAGE }, Pattern::WHITE);
        match page {
            Page::Advice(headline, text) => {
                draw_headline(canvas, headline);
                gem::print_lines(canvas, PAGE.at(0, 24), text);
                if !keeps_legend {
                    draw_legend(canvas);
                }
            }
            Page::Notice(text) => {
                canvas.outline(PAGE, 1);
                canvas.outline(PAGE.inset(3), 2);
                Icon::Warning.draw(canvas, PAGE.at(84, 16));
                gem::print_lines(canvas, PAGE.at(16, 64), text);
            }
            Page::Scores(table, picked) => draw_scores(canvas, &table, picked),
            Page::Lent => {}
        }
    }
}

pub fn draw_headline(canvas: &mut Canvas, headline: &str) {
    let band = Rect { height: 18, ..PAGE };
    canvas.fill(band, Pattern::BLACK);
    canvas.print(band.at(((band.width - gem::text_width(headline)) / 2) & !7, 1), Style::Inverse, headline);
}

fn draw_legend(canvas: &mut Canvas) {
    const LEGEND: [(Mark, &str); 6] = [
        (Mark::Killer, "The Killer"),
        (Mark::Reach, "Where it can jump"),
        (Mark::Cell, "A cell"),
        (Mark::Warning, "About to escape"),
        (Mark::Birth, "Preview: is born"),
        (Mark::Dying, "Preview: dies"),
    ];
    canvas.fill(Rect::new(PAGE.x, PAGE.y + 84, PAGE.width, 1), Pattern::GREY);
    for (y, (mark, meaning)) in (92..).step_by(18).zip(LEGEND) {
        canvas.draw_sprite(PAGE.at(4, y), mark.sprite());
        canvas.print(PAGE.at(32, y), Style::Plain, meaning);
    }
}

fn draw_scores(canvas: &mut Canvas, table: &Table, picked: Option<usize>) {
    draw_headline(canvas, "High scores");
    canvas.print(PAGE.at(0, 21), Style::Plain, "   Name       Score  Gen.");
    canvas.fill(Rect::new(PAGE.x, PAGE.y + 37, PAGE.width, 1), Pattern::GREY);
    for place in 0..PLACES {
        let style = if picked == Some(place) { Style::Inverse } else { Style::Plain };
        let at = canvas.print(PAGE.at(0, 40 + LINE_HEIGHT * place as i16), style, format_args!("{:2} ", place + 1));
        if let Some(entry) = table.entries().get(place) {
            let name = str::from_utf8(&entry.name).unwrap_or("?");
            canvas.print(at, style, format_args!("{name:10}{:6}{:6}", entry.score, entry.generations));
        }
    }
}
