//! The start line, as four rows of forty digits.

use petri_automata::line::{CELLS, Row};
use petri_automata::random::Random;
use petri_guest::c64::{self, COLUMNS, Colour, Key, Screen, font};

const TOP: u8 = 5;
const LAST: u8 = CELLS as u8 - 1;
/// The cursor's place when it is on the word below the cells.
const ON_START: u8 = CELLS as u8;

/// `None` if the player changes their mind.
pub fn edit(screen: &mut Screen, mut row: Row, colours: [Colour; 4], random: &mut Random) -> Option<Row> {
    menus::open_page(screen, "The start line", "RETURN starts, RUN/STOP cancels");
    let keys = [
        ("\x18\x19\x1B\x1A", "move"),
        ("0 to 3", "set a cell"),
        ("FIRE", "next value"),
        ("C", "clear"),
        ("R", "random"),
    ];
    for (line, (key, meaning)) in (17..).zip(keys) {
        screen.print(10, line, key, Colour::Yellow);
        screen.print(19, line, meaning, Colour::LightGrey);
    }
    let draw = |screen: &mut Screen, row: &Row, cell: u8, reversed: u8| {
        if cell == ON_START {
            return screen.print(16, TOP + 9, b" Start ".map(|code| code | reversed), Colour::White);
        }
        let value = row.get(cell.into());
        let colour = Some(colours[usize::from(value)]).filter(|&colour| value != 0 && colour != Colour::Black);
        screen.print(
            cell % COLUMNS,
            TOP + cell / COLUMNS * 2,
            [(b'0' + value) | reversed],
            colour.unwrap_or(Colour::DarkGrey),
        );
    };
    let (mut cursor, mut shown) = (LAST / 2, None);
    loop {
        if shown != Some(row) {
            (0..=ON_START).for_each(|cell| draw(screen, &row, cell, 0));
        }
        draw(screen, &row, cursor, font::REVERSED);
        let key = loop {
            let presses = c64::joystick_presses();
            let stick = if presses.fire() { Some(Key::Char(b' ')) } else { presses.as_key() };
            if let Some(key) = stick.or_else(c64::next_key) {
                break key;
            }
        };
        let before = cursor;
        match key {
            Key::Escape => return None,
            Key::Return => return Some(row),
            Key::Char(b' ') if cursor == ON_START => return Some(row),
            Key::Char(b' ') => row.set(cursor.into(), row.get(cursor.into()) + 1),
            Key::Char(digit @ b'0'..=b'3') if cursor != ON_START => {
                row.set(cursor.into(), digit - b'0');
                cursor = LAST.min(cursor + 1);
            }
            Key::Left | Key::Backspace => cursor = cursor.saturating_sub(1),
            Key::Right => cursor = ON_START.min(cursor + 1),
            Key::Up => {
                cursor = cursor.checked_sub(if cursor == ON_START { COLUMNS / 2 } else { COLUMNS }).unwrap_or(cursor)
            }
            Key::Down => cursor = ON_START.min(cursor + COLUMNS),
            _ => {}
        }
        draw(screen, &row, before, 0);
        shown = Some(row);
        match key {
            Key::Char(b'c' | b'C') => row = Row::EMPTY,
            Key::Char(b'r' | b'R') => row = Row::random(random),
            _ => {}
        }
    }
}
