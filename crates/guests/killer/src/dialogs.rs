//! The questions, the rule dialog and the help.

use gem::{Alert, Button, Dialog, Icon, Look};
use petri_automata::killer::Rule;
use petri_automata::killer::scores::Unreadable;
use petri_guest::st::{Canvas, Rect, Screen, Style, fs};

use crate::records::Trouble;
use crate::{board, panel};

const HELP: &str = "\
The colony must not leave the board. You are the Killer, the
black disc, and you jump like a knight in chess: click on one
of the marked squares.

Land on a cell, and it dies and you jump again. The kills of a
turn score 1, 2, 3 and so on. Land on an empty square, and the
colony grows: a cell with 1 to 3 neighbours lives on, and one
is born on each square with 2 or more.

You win when one cell or none is left. You lose when a cell is
born outside the board. A game with Undo, Hint or another rule
is not ranked.

Keys:  U undo     H hint   P preview   R rule   S scores
       A restart  N new    Q quit      ? help

After the game by Uwe Müller, from an idea of Karl-Heinz Koch.";

pub fn ask_whether_player_places(screen: &mut Screen) -> bool {
    let text = "Who is to place the\nseven start cells?";
    Alert { icon: Icon::Question, text, buttons: ["Computer", "Player"] }.ask(screen, board::AREA) == 1
}

pub fn confirm(screen: &mut Screen, text: &str, deed: &str) -> bool {
    Alert { icon: Icon::Question, text, buttons: ["Cancel", deed] }.ask(screen, board::AREA) == 1
}

/// What the page says about a file that could not be read at the start.
pub fn notice(trouble: Trouble) -> &'static str {
    match trouble {
        Trouble::Unreadable(Unreadable::Damaged) => {
            "KILLER.DAT is damaged,\nso the high scores\ncannot be shown.\n\nIt is left as it is.\nYou can play on."
        }
        Trouble::Unreadable(Unreadable::NewerVersion) => {
            "KILLER.DAT is from a\nnewer Killer, so its\nscores cannot be shown.\n\nIt is left as it is.\nYou can play on."
        }
        Trouble::Disk(_) => "KILLER.DAT cannot be\nread, so the scores\ncannot be shown.\n\nYou can play on.",
    }
}

/// Says why a save failed, right of the board. Tells whether to try again, after setting aside an unreadable file.
pub fn ask_whether_to_retry(screen: &mut Screen, trouble: Trouble) -> bool {
    let text = match trouble {
        Trouble::Unreadable(Unreadable::Damaged) => {
            "KILLER.DAT is\ndamaged. Rename it\nKILLER.BAD and\nstart a new table?"
        }
        Trouble::Unreadable(Unreadable::NewerVersion) => {
            "KILLER.DAT is from\na newer Killer.\nRename it\nKILLER.BAD and\nstart a new table?"
        }
        Trouble::Disk(fs::Error::DiskFull) => "The disk is full.\nYour score is not\nsaved yet.",
        Trouble::Disk(fs::Error::Denied) => "The folder is\nwrite-protected.\nYour score is not\nsaved yet.",
        Trouble::Disk(_) => "The disk does not\nanswer. Your score\nis not saved yet.",
    };
    let retry = if matches!(trouble, Trouble::Disk(_)) { "Retry" } else { "Rename" };
    Alert { icon: Icon::Warning, text, buttons: ["Not now", retry] }
        .ask(screen, Rect { x: 416, width: 216, ..panel::DESK })
        == 1
}

pub fn show_help(screen: &mut Screen) {
    let mut dialog = Dialog::open(screen, 544, 368, Canvas::AREA);
    dialog.title("How to play Killer");
    gem::print_lines(dialog.screen, dialog.area.at(24, 48), HELP);
    dialog.close_with_sound_switch(330);
}

/// Lets the player set the four parameters. `None` if that is cancelled.
pub fn edit_rule(screen: &mut Screen, mut rule: Rule) -> Option<Rule> {
    const ARROWS: usize = 8;
    const KILLER: usize = ARROWS;
    const CONWAY: usize = ARROWS + 1;
    const ACCEPT: usize = ARROWS + 2;
    const CANCEL: usize = ARROWS + 3;

    let mut dialog = Dialog::open(screen, 352, 232, board::AREA);
    let area = dialog.area;
    dialog.title("Rule of growth");
    dialog.screen.print(area.at(24, 48), Style::Plain, "Neighbours        least       most");
    dialog.screen.print(area.at(24, 75), Style::Plain, "to survive");
    dialog.screen.print(area.at(24, 107), Style::Plain, "to be born");
    dialog.screen.print(area.at(24, 147), Style::Plain, "Examples");
    let place = |limit: usize| (152 + 92 * (limit as i16 % 2), 72 + 32 * (limit as i16 / 2));
    let buttons: [Button; CANCEL + 1] = core::array::from_fn(|index| match index {
        KILLER => dialog.button(152, 144, 72, "Killer"),
        CONWAY => dialog.button(244, 144, 72, "Conway"),
        ACCEPT => dialog.button(80, 192, 80, "OK"),
        CANCEL => dialog.button(192, 192, 80, "Cancel"),
        _ => {
            let (x, y) = place(index / 2);
            if index % 2 == 0 { dialog.button(x, y, 22, "↓") } else { dialog.button(x + 50, y, 22, "↑") }
        }
    });
    let stepped = |rule: Rule, arrow: usize| {
        let mut limits = rule.limits();
        limits[arrow / 2] = limits[arrow / 2].checked_add_signed([-1, 1][arrow % 2])?;
        Rule::new(limits)
    };
    loop {
        for (index, button) in buttons.iter().enumerate() {
            let look = match index {
                ..ARROWS if stepped(rule, index).is_none() => Look::Disabled,
                KILLER if rule == Rule::KILLER => Look::Selected,
                CONWAY if rule == Rule::CONWAY => Look::Selected,
                ACCEPT => Look::Default,
                _ => Look::Plain,
            };
            button.draw(dialog.screen, look);
        }
        for (limit, number) in rule.limits().into_iter().enumerate() {
            let (x, y) = place(limit);
            dialog.screen.print(area.at(x + 32, y + 3), Style::Plain, number);
        }
        rule = match dialog.choice(&buttons, ACCEPT, CANCEL) {
            KILLER => Rule::KILLER,
            CONWAY => Rule::CONWAY,
            ACCEPT => return Some(rule),
            CANCEL => return None,
            arrow => stepped(rule, arrow).unwrap_or(rule),
        };
    }
}
