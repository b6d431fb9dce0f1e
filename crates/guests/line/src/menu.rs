//! The menu, which is also the list of keys, and the help.

use petri_automata::decimal;
use petri_automata::line::Rule;
use petri_guest::c64::{Colour, Key, Screen};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Pause,
    Step,
    Restart,
    Gallery,
    EditRule,
    RandomRule,
    EditStart,
    RandomStart,
    Wrap,
    Colours,
    Help,
    Quit,
}

const ITEMS: [(Command, u8, &str); 12] = [
    (Command::Gallery, b'g', "Gallery of good rules"),
    (Command::RandomRule, b'r', "Random rule"),
    (Command::EditRule, b'e', "Edit the rule"),
    (Command::RandomStart, b'l', "Random start line"),
    (Command::EditStart, b'd', "Draw the start line"),
    (Command::Wrap, b'w', "Join or part the ends"),
    (Command::Colours, b'c', "Colours"),
    (Command::Pause, b' ', "Pause, or go on"),
    (Command::Step, b's', "Step"),
    (Command::Restart, b'n', "New start from the top"),
    (Command::Help, b'h', "Help"),
    (Command::Quit, b'q', "Quit"),
];

const HELP: &str = "\
The world is a line of 160 cells. Each
holds 0, 1, 2 or 3 creatures, and has
a colour for that. Every row of the
picture is the next generation.

Add up a cell and its two neighbours.
The sum, 0 to 9, picks a digit of the
rule: that is the cell's next value.

G gallery   R random rule  E edit rule
C colours   L random line  D draw line
S step      N new start    W join ends
SPACE pause, and show the rule
RETURN or FIRE menu

After \"Renkli Yasam\" by Tuna Ertemalp.
Gallery rules by Kenneth Perry.";

impl Command {
    pub fn of_key(key: Key) -> Option<Self> {
        match key {
            Key::Char(b'p' | b'P' | b'i' | b'I') => Some(Self::Pause),
            Key::Char(b'?') | Key::Function(1) => Some(Self::Help),
            Key::Char(letter) => ITEMS.iter().find(|item| item.1 == letter.to_ascii_lowercase()).map(|item| item.0),
            _ => None,
        }
    }
}

/// `None` goes back to the picture.
pub fn choose(screen: &mut Screen, rule: Rule, generation: u32, wraps: bool) -> Option<Command> {
    menus::open_page(screen, "L I N E", menus::LIST_KEYS);
    for (row, label) in (4..).zip(["Rule", "Generation", "Ends"]) {
        screen.print(3, row, label, Colour::LightBlue);
    }
    screen.put(16, 4, &rule.digits());
    screen.put(16, 5, &decimal::<8>(generation));
    screen.put(16, 6, if wraps { b"joined" } else { b"apart" });
    menus::choose(screen, 9, &ITEMS.map(|(_, key, label)| (key, label))).map(|index| ITEMS[index].0)
}

pub fn show_help(screen: &mut Screen) {
    menus::show_text(screen, "How Line works", HELP, 9..15);
}
