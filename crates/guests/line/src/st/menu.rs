//! The panel of buttons, which also shows the rule and the generation, and the help.

use petri_automata::decimal;
use petri_guest::st::{Key, Rect};

use super::page::{Control, Deed, Page, WHOLE, digit};
use crate::line::{Command, Line};

const HEIGHT: i16 = 98;

const HELP: &str = "\
The world is a line of 320 cells. Each
holds up to 15 creatures, and has a
colour for that. Every row of the
picture is the next generation.

Add up a cell and its two neighbours.
The sum picks a digit of the rule:
that is the cell's next value.

G gallery   R random rule  E edit rule
C colours   L random line  D draw line
S step      N new start    W join ends
A sound     SPACE pause    Q quit

A click shows the rule and the buttons.
In the editors, the right button steps
back or erases.

After \"Renkli Yasam\" by Tuna Ertemalp.";

pub fn command_of(key: Key) -> Option<Command> {
    match key {
        Key::Help | Key::Function(1) => Some(Command::Help),
        Key::Char(letter) => Command::of_letter(letter),
        _ => None,
    }
}

fn label(command: Command, line: &Line) -> &'static str {
    match command {
        Command::Gallery => "  Gallery  ",
        Command::RandomRule => "Random rule",
        Command::EditRule => " Edit rule ",
        Command::RandomStart => "Random line",
        Command::EditStart => " Draw line ",
        Command::Wrap if line.wraps => " Part ends ",
        Command::Wrap => " Join ends ",
        Command::Colours => "  Colours  ",
        Command::Sound if line.sings => " Sound off ",
        Command::Sound => " Sound on  ",
        Command::Pause => "   Go on   ",
        Command::Step => "  Step  ",
        Command::Restart => " Restart ",
        Command::Help => "  Help  ",
        Command::Quit => " Quit  ",
    }
}

/// The panel keeps clear of the newest rows. A click beside it goes on, like Return and Esc.
pub fn choose(page: &mut Page, line: &Line) -> Command {
    let panel = Rect::new(0, if line.painted > 100 { 0 } else { WHOLE.height - HEIGHT }, WHOLE.width, HEIGHT);
    page.surface().fill(panel, 0);
    page.print(2, panel.y + 4, "Rule");
    for (y, values) in (panel.y + 4..).step_by(9).zip(line.rule.values().chunks(23)) {
        (14..).zip(values).for_each(|(column, &value)| page.print(column, y, [digit(value)]));
    }
    page.print(2, panel.y + 23, "Generation");
    page.print(14, panel.y + 23, decimal::<8>(line.generation()));
    let controls: [Control; Command::ALL.len()] = core::array::from_fn(|index| {
        let (command, letter) = Command::ALL[index];
        let (column, row) =
            if index < 9 { ([2, 14, 26][index % 3], index / 3) } else { ([2, 11, 21, 30][index - 9], 3) };
        Control { column, y: panel.y + 38 + 16 * row as i16, label: label(command, line), key: Key::Char(letter) }
    });
    page.draw_controls(&controls);
    loop {
        match page.next_deed(&controls, |_| false) {
            Deed::Key(Key::Return | Key::Escape) => return Command::Pause,
            Deed::Click(_, at) if !panel.contains(at) => return Command::Pause,
            Deed::Key(key) if let Some(command) = command_of(key) => return command,
            _ => {}
        }
    }
}

pub fn show_help(page: &mut Page) {
    page.surface().fill(WHOLE, 0);
    (5..).step_by(10).zip(HELP.lines()).for_each(|(y, text)| page.print(1, y, text));
    while let Deed::Drag(_) = page.next_deed(&[], |_| false) {}
}
