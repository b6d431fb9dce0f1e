//! Twelve good rules, each with a small picture of what it grows.

use petri_automata::line::{Automaton, Rule};
use petri_automata::random::Random;
use petri_guest::c64::{self, Colour, Key, Mode, Screen, Window};

use super::caption::Caption;

const ACROSS: u8 = 4;
const COUNT: u8 = Rule::GALLERY.len() as u8;
/// A picture's size in cells. One more lies between it and the next.
const COLUMNS: u8 = 9;
const ROWS: u8 = 7;
const GREYS: [Colour; 3] = [Colour::DarkGrey, Colour::LightGrey, Colour::Grey];

/// The column and row of a picture's top left cell.
fn corner(index: u8) -> (u8, u8) {
    (index % ACROSS * (COLUMNS + 1), 1 + index / ACROSS * (ROWS + 1))
}

/// `None` if the player wants none of them.
pub fn choose(screen: &mut Screen, current: Rule, [background, colours @ ..]: [Colour; 4]) -> Option<Rule> {
    let bitmap = screen.bitmap();
    let tint = |index: u8, colours| {
        let (column, row) = corner(index);
        bitmap.set_colours(column..column + COLUMNS, row..row + ROWS, colours);
    };
    screen.show(Mode::Blank, Window::FULL);
    bitmap.clear();
    screen.set_colours(background, background);
    (0..COUNT).for_each(|index| tint(index, GREYS));
    screen.show(Mode::Multicolour(bitmap), Window { scroll: None, open: true });

    let mut chosen = Rule::GALLERY.iter().position(|&rule| rule == current).unwrap_or(0) as u8;
    let mut unpainted = 0..COUNT;
    loop {
        let rule = Rule::GALLERY[usize::from(chosen)];
        let mut caption = Caption::new(b"Gallery       0000000000", b"\x18\x19\x1B\x1A choose  RETURN runs");
        caption.write(0, 14, &rule.digits());
        caption.show(screen, background);
        tint(chosen, colours);
        let key = loop {
            if let Some(key) = c64::next_key_or_joystick() {
                break key;
            }
            if let Some(index) = unpainted.next() {
                paint(screen, index);
            }
        };
        tint(chosen, GREYS);
        let step = match key {
            Key::Return | Key::Char(b' ') => return Some(rule),
            Key::Escape => return None,
            Key::Right | Key::Char(b'g' | b'G') => 1,
            Key::Left => COUNT - 1,
            Key::Down => ACROSS,
            Key::Up => COUNT - ACROSS,
            _ => 0,
        };
        chosen = (chosen + step) % COUNT;
    }
}

/// Every picture grows from the same short random line, on which all twelve rules thrive, with its ends joined.
fn paint(screen: &Screen, index: u8) {
    let automaton = Automaton::new(Rule::GALLERY[usize::from(index)], true);
    let mut random = Random::new(1014);
    let mut line: [u8; COLUMNS as usize] = core::array::from_fn(|_| random.byte());
    let (column, row) = corner(index);
    for y in 8 * row..8 * (row + ROWS) {
        screen.bitmap().set_line(column, y, &line);
        automaton.step(&mut line);
    }
}
