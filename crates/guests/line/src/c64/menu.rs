//! The menu, which is also the list of keys, and the help.

use petri_automata::decimal;
use petri_guest::c64::{Colour, Key, Screen};

use crate::line::{Command, Line};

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

/// The key for sound works only in the menu. In the picture it opens that, like any other.
pub fn command_of(key: Key) -> Option<Command> {
    match key {
        Key::Function(1) => Some(Command::Help),
        Key::Char(letter) => Command::of_letter(letter).filter(|&command| command != Command::Sound),
        _ => None,
    }
}

fn label(command: Command, line: &Line) -> &'static str {
    match command {
        Command::Gallery => "Gallery of good rules",
        Command::RandomRule => "Random rule",
        Command::EditRule => "Edit the rule",
        Command::RandomStart => "Random start line",
        Command::EditStart => "Draw the start line",
        Command::Wrap => "Join or part the ends",
        Command::Colours => "Colours",
        Command::Sound if line.sings => "Sound off",
        Command::Sound => "Sound on",
        Command::Pause => "Pause, or go on",
        Command::Step => "Step",
        Command::Restart => "New start from the top",
        Command::Help => "Help",
        Command::Quit => "Quit",
    }
}

/// `None` goes back to the picture.
pub fn choose(screen: &mut Screen, line: &Line) -> Option<Command> {
    menus::open_page(screen, "L I N E", menus::LIST_KEYS);
    for (row, label) in (4..).zip(["Rule", "Generation", "Ends"]) {
        screen.print(3, row, label, Colour::LightBlue);
    }
    screen.put(16, 4, &line.rule.digits());
    screen.put(16, 5, &decimal::<8>(line.generation()));
    screen.put(16, 6, if line.wraps { b"joined" } else { b"apart" });
    let items = Command::ALL.map(|(command, key)| (key, label(command, line)));
    menus::choose(screen, 9, &items).map(|index| Command::ALL[index].0)
}

pub fn show_help(screen: &mut Screen) {
    menus::show_text(screen, "How Line works", HELP, 9..15);
}
