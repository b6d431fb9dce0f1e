//! The menu, the stock patterns, the rule and the help.

use petri_automata::life::Rule;
use petri_guest::c64::{Colour, Key, Screen, font};
use petri_guest::sound;

use crate::life::{Command, Life, RULES, rule_name};
use crate::stock::{STOCK, Stock};

const HELP: &str = "\
Each square has eight neighbours. In
Conway's rule, B3/S23, a cell is Born
with 3 live neighbours, and Survives
with 2 or 3. All others die.

\x18\x19\x1B\x1A or joystick: pause, move cursor
RETURN or FIRE: flip the square
Hold FIRE and move to draw a line.
Move off the bottom for the menu.

SPACE run or pause   P stock patterns
S     step           B rule
C     clear          V text or pixels
R     random start   M menu
H     help           Q quit

John Conway's game, after a German
school project in Oberon.";

pub fn show_help(screen: &mut Screen, _: &Life) {
    menus::show_text(screen, "How to play Life", HELP, 5..16);
}

pub fn choose_command(screen: &mut Screen, life: &Life) -> Option<Command> {
    const SOUND_LINE: usize = 7;
    let first = if life.is_running { "Pause, and draw" } else { "Run" };
    let labels = [first, "Step", "Clear", "Random start", "Stock patterns", "Rule", "Text or pixels", "Help", "Quit"];
    menus::open_page(screen, "L I F E", menus::LIST_KEYS);
    screen.print(3, 5, "Rule", Colour::LightBlue);
    screen.put(11, 5, &rule_name::<20>(life.rule));
    let entry = |line: usize| match line - usize::from(line > SOUND_LINE) {
        _ if line == SOUND_LINE => (Command::Sound, (b'a', if sound::is_muted() { "Sound on" } else { "Sound off" })),
        index => (Command::ALL[index].0, (Command::ALL[index].1, labels[index])),
    };
    let items: [_; Command::ALL.len() + 1] = core::array::from_fn(|line| entry(line).1);
    menus::choose(screen, 8, &items).map(|line| entry(line).0)
}

pub fn choose_stock(screen: &mut Screen, _: &Life) -> Option<&'static Stock> {
    menus::open_page(screen, "Stock patterns", menus::LIST_KEYS);
    let items: [_; STOCK.len()] = core::array::from_fn(|index| (b'1' + index as u8, STOCK[index].name));
    for (row, stock) in (8..).zip(&STOCK) {
        screen.print(26, row, stock.kind, Colour::LightBlue);
    }
    menus::choose(screen, 7, &items).map(|index| &STOCK[index])
}

/// Gives the new rule, or the old one if the player cancels.
pub fn edit_rule(screen: &mut Screen, life: &Life) -> Rule {
    /// The cursor's lines are the births, the survivals, the named rules, and the way out.
    const NAMED: u8 = 2;
    const DONE: u8 = NAMED + RULES.len() as u8;
    let row_of = |line: u8| if line < NAMED { 6 + 2 * line } else { 9 + line + u8::from(line == DONE) };

    menus::open_page(screen, "Rule", "RETURN or FIRE chooses, STOP cancels");
    screen.print(16, 4, "Live neighbours", Colour::LightBlue);
    screen.print(4, 21, "\x18\x19\x1B\x1A move, 0 to 8 flip a count", Colour::Grey);
    let (mut rule, mut line, mut count) = (life.rule, 0, 3);
    loop {
        let names = RULES.iter().map(|&(name, named)| (name, named == rule));
        for (index, (label, is_on)) in
            (0..).zip([("Born", false), ("Survives", false)].into_iter().chain(names).chain([("Done", false)]))
        {
            screen.print(2, row_of(index), [if index == line { font::MARKER } else { b' ' }], Colour::Yellow);
            screen.print(4, row_of(index), label, if is_on { Colour::LightGreen } else { Colour::White });
        }
        for (index, counts) in (0..).zip([rule.born, rule.survives]) {
            for digit in u8::from(index == 0)..=8 {
                let is_on = counts >> digit & 1 != 0;
                let colour = if is_on { Colour::LightGreen } else { Colour::DarkGrey };
                screen.print(15 + 2 * digit, row_of(index), [b'0' + digit], colour);
                let mark = if (index, digit) == (line, count) { font::UP } else { b' ' };
                screen.print(15 + 2 * digit, row_of(index) + 1, [mark], Colour::Yellow);
            }
        }
        let key = menus::wait_for_key();
        match key {
            Key::Escape => return life.rule,
            Key::Up => line = line.checked_sub(1).unwrap_or(DONE),
            Key::Down => line = if line == DONE { 0 } else { line + 1 },
            Key::Left => count = count.saturating_sub(1),
            Key::Right => count = 8.min(count + 1),
            Key::Char(digit @ b'0'..=b'8') => count = digit - b'0',
            _ => {}
        }
        match (key, line) {
            (Key::Return | Key::Char(b' ' | b'0'..=b'8'), 0) => rule.born ^= 1 << count & !1,
            (Key::Return | Key::Char(b' ' | b'0'..=b'8'), 1) => rule.survives ^= 1 << count,
            (Key::Return, DONE) => return rule,
            (Key::Return, _) => return RULES[usize::from(line - NAMED)].1,
            _ => {}
        }
        count = count.max((line == 0).into());
    }
}
