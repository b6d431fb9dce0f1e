//! The rule, the start line and the colours, each above what it grows.

use petri_automata::decimal;
use petri_automata::line::wide::{Automaton, CELLS, Row, Rule};
use petri_guest::st::{Button, Key, Rect, Rgb, Surface};

use super::colours::{self, Colours};
use super::page::{Control, Deed, Page, cell_area, cell_at, digit};
use crate::line::Line;

const PREVIEW_TOP: i16 = 112;
const CONTROLS_LINE: i16 = 98;
const SWATCH: Rect = Rect::new(32, 14, 16, 14);
const OK: Control = Control { column: 30, y: CONTROLS_LINE, label: "OK", key: Key::Return };
const CANCEL: Control = Control { column: 33, y: CONTROLS_LINE, label: "Cancel", key: Key::Escape };

const fn control(column: u8, label: &'static str, letter: u8) -> Control {
    Control { column, y: CONTROLS_LINE, label, key: Key::Char(letter) }
}

/// Paints a line at a time, so that the player never waits for it.
struct Preview {
    automaton: Automaton,
    row: Row,
    y: i16,
}

impl Preview {
    fn new(rule: Rule, start: &Row, wraps: bool) -> Self {
        Self { automaton: Automaton::new(rule, wraps), row: rule.fit(start), y: PREVIEW_TOP }
    }

    fn paint(&mut self, surface: &mut Surface<4>) -> bool {
        surface.set_line(self.y, &self.row.0);
        self.automaton.step(&mut self.row.0);
        self.y = (self.y + 1).min(Surface::<4>::HEIGHT);
        self.y < Surface::<4>::HEIGHT
    }
}

fn open(page: &mut Page, title: &str, controls: &[Control]) {
    page.surface().fill(Rect::new(0, 0, 320, PREVIEW_TOP), 0);
    page.print(0, 2, title);
    page.draw_controls(controls);
}

fn value_of(key: Key, states: u8) -> Option<u8> {
    let Key::Char(letter) = key else { return None };
    char::from(letter).to_digit(16).map(|value| value as u8).filter(|&value| value < states)
}

/// `None` if the player changes their mind.
pub fn edit_rule(page: &mut Page, line: &Line, colours: &Colours) -> Option<Rule> {
    const CELL: Rect = Rect::new(28, 16, 16, 24);
    let controls = [control(1, "Fewer", b'-'), control(7, "More states", b'+'), OK, CANCEL];
    let (mut rule, mut cursor, mut shown) = (line.rule, 0_usize, None);
    let mut preview = Preview::new(rule, &line.start, line.wraps);
    loop {
        let (length, states) = (rule.values().len(), rule.states());
        if shown.is_none_or(|shown: Rule| shown.states() != states) {
            page.set_palette(&colours.palette(states));
            open(page, "Rule: click a sum's digit, or type it", &controls);
            (0..length)
                .step_by(16)
                .for_each(|sum| page.print(0, cell_area(sum, CELL, 16).y + 3, decimal::<2>(sum as u32)));
            shown = None;
        }
        for (sum, &value) in rule.values().iter().enumerate() {
            let area = cell_area(sum, CELL, 16);
            if shown.is_none_or(|shown| shown.values()[sum] != value) {
                page.print((area.x / 8 + 1) as u8, area.y + 3, [digit(value)]);
                page.surface().fill(Rect::new(area.x + 2, area.y + 13, 12, 7), value);
            }
        }
        if shown.replace(rule) != Some(rule) {
            preview = Preview::new(rule, &line.start, line.wraps);
        }
        page.outline(cell_area(cursor, CELL, 16), page.ink);
        let deed = page.next_deed(&controls, |surface| preview.paint(surface));
        page.outline(cell_area(cursor, CELL, 16), 0);
        match deed {
            Deed::Key(Key::Return) => return Some(rule),
            Deed::Key(Key::Escape) => return None,
            Deed::Key(Key::Char(b'-')) => rule = Rule::new(states - 1, rule.values()),
            Deed::Key(Key::Char(b'+')) => rule = Rule::new(states + 1, rule.values()),
            Deed::Key(Key::Left | Key::Backspace) => cursor += length - 1,
            Deed::Key(Key::Right) => cursor += 1,
            Deed::Key(Key::Up) => rule.set(cursor, rule.values()[cursor] + 1),
            Deed::Key(Key::Down) => rule.set(cursor, rule.values()[cursor] + states - 1),
            Deed::Key(key) if let Some(value) = value_of(key, states) => {
                rule.set(cursor, value);
                cursor += 1;
            }
            Deed::Click(button, at) if let Some(sum) = cell_at(at, CELL, 16, length) => {
                cursor = sum;
                rule.set(sum, rule.values()[sum] + if button == Button::Left { 1 } else { states - 1 });
            }
            _ => {}
        }
        cursor %= rule.values().len();
    }
}

fn draw_swatches(page: &mut Page, states: u8, chosen: u8) {
    for state in 0..states {
        let area = cell_area(state.into(), SWATCH, 16);
        page.outline(area, if state == chosen { page.ink } else { 0 });
        page.surface().fill(area.inset(2), state);
    }
}

/// `None` if the player changes their mind.
pub fn edit_start(page: &mut Page, line: &mut Line) -> Option<Row> {
    const CELL: Rect = Rect::new(0, 34, 8, 7);
    let controls = [control(1, "Empty", b'x'), control(7, "Random", b'r'), OK, CANCEL];
    let (rule, states) = (line.rule, line.rule.states());
    let (mut row, mut pen, mut cursor, mut shown) = (rule.fit(&line.start), 1, CELLS / 2 - 1, None);
    let mut preview = Preview::new(rule, &row, line.wraps);
    open(page, "Start line: choose a colour, and draw", &controls);
    draw_swatches(page, states, pen);
    loop {
        for (cell, &value) in row.0.iter().enumerate() {
            if shown.is_none_or(|shown: Row| shown.0[cell] != value) {
                let (area, ink) = (cell_area(cell, CELL, 40), page.ink);
                page.surface().fill(area.inset(1), value);
                page.surface().stamp(area.at(3, 3), &[0x8000], if value == 0 { ink } else { value });
            }
        }
        if shown.replace(row) != Some(row) {
            preview = Preview::new(rule, &row, line.wraps);
        }
        page.outline(cell_area(cursor, CELL, 40), page.ink);
        let deed = page.next_deed(&controls, |surface| preview.paint(surface));
        page.outline(cell_area(cursor, CELL, 40), 0);
        match deed {
            Deed::Key(Key::Return) => return Some(row),
            Deed::Key(Key::Escape) => return None,
            Deed::Key(Key::Char(b'x')) => row = Row::EMPTY,
            Deed::Key(Key::Char(b'r')) => row = rule.random_row(&mut line.random),
            Deed::Key(Key::Left | Key::Backspace) => cursor += CELLS - 1,
            Deed::Key(Key::Right) => cursor += 1,
            Deed::Key(Key::Up) => cursor += CELLS - 40,
            Deed::Key(Key::Down) => cursor += 40,
            Deed::Key(key) if let Some(value) = value_of(key, states) => (row.0[cursor], cursor) = (value, cursor + 1),
            Deed::Click(_, at) if let Some(state) = cell_at(at, SWATCH, 16, states.into()) => {
                pen = state as u8;
                draw_swatches(page, states, pen);
            }
            Deed::Click(Button::Right, at) if let Some(cell) = cell_at(at, CELL, 40, CELLS) => {
                (row.0[cell], cursor) = (0, cell)
            }
            Deed::Click(_, at) | Deed::Drag(at) if let Some(cell) = cell_at(at, CELL, 40, CELLS) => {
                (row.0[cell], cursor) = (pen, cell)
            }
            _ => {}
        }
        cursor %= CELLS;
    }
}

/// `None` if the player changes their mind.
pub fn edit_colours(page: &mut Page, line: &Line, mut colours: Colours) -> Option<Colours> {
    const LEVEL: Rect = Rect::new(60, 38, 16, 16);
    let controls = [control(1, "Next scheme", b'n'), OK, CANCEL];
    let (states, mut chosen, mut ink) = (line.rule.states(), 1, None);
    let mut preview = Preview::new(line.rule, &line.start, line.wraps);
    loop {
        page.set_palette(&colours.palette(states));
        if ink.replace(page.ink) != Some(page.ink) {
            open(page, "Colours: choose one, and mix it", &controls);
            for (y, name) in (LEVEL.y + 4..).step_by(16).zip(["Red  ", "Green", "Blue "]) {
                page.print(1, y, name);
                page.print(8, y, "0 1 2 3 4 5 6 7");
            }
        }
        draw_swatches(page, states, chosen);
        let mut levels = colours::levels(*colours.of_state(chosen, states));
        let marks = [0, 1, 2].map(|part| cell_area(8 * part + usize::from(levels[part]), LEVEL, 8));
        marks.into_iter().for_each(|mark| page.outline(mark, page.ink));
        let deed = page.next_deed(&controls, |surface| preview.paint(surface));
        marks.into_iter().for_each(|mark| page.outline(mark, 0));
        match deed {
            Deed::Key(Key::Return) => return Some(colours),
            Deed::Key(Key::Escape) => return None,
            Deed::Key(Key::Char(b'n')) => colours.next_scheme(),
            Deed::Key(Key::Left) => chosen = (chosen + states - 1) % states,
            Deed::Key(Key::Right) => chosen = (chosen + 1) % states,
            Deed::Click(_, at) if let Some(state) = cell_at(at, SWATCH, 16, states.into()) => chosen = state as u8,
            Deed::Click(_, at) | Deed::Drag(at) if let Some(place) = cell_at(at, LEVEL, 8, 24) => {
                levels[place / 8] = place as u8 % 8;
                *colours.of_state(chosen, states) = Rgb::new(levels[0], levels[1], levels[2]);
            }
            _ => {}
        }
    }
}
