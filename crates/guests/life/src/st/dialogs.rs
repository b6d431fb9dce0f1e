//! The stock patterns, the rule and the help.

use core::array::from_fn;

use gem::{Button, Dialog, Look};
use petri_automata::life::Rule;
use petri_guest::st::{Pattern, Rect, Screen, Sprite, Style};

use super::FIELD;
use crate::life::RULES;
use crate::stock::{STOCK, Stock};

const HELP: &str = "\
Each square has eight neighbours. In Conway's rule, B3/S23, a
cell is Born on an empty square with 3 live neighbours, and
Survives with 2 or 3. All others die. Around the field, the
squares stay empty.

Left button    flip a square, and drag to do more the same
Right button   erase

Space  run or pause     C  clear            B  rule
S      step             R  random start     V  text or pixels
H      help             P  stock patterns   Q  quit

John Conway's game, after a German school project in Oberon.";

fn open<'a>(screen: &'a mut Screen, width: i16, height: i16, title: &str) -> Dialog<'a> {
    screen.set_pointer(Some(&Sprite::ARROW));
    let mut dialog = Dialog::open(screen, width, height, FIELD);
    dialog.title(title);
    dialog
}

pub fn show_help(screen: &mut Screen) {
    let dialog = open(screen, 544, 308, "How to play Life");
    gem::print_lines(dialog.screen, dialog.area.at(24, 48), HELP);
    dialog.close_with_sound_switch(270);
}

pub fn choose_stock(screen: &mut Screen) -> Option<&'static Stock> {
    const CANCEL: usize = STOCK.len();
    let mut dialog = open(screen, 576, 300, "Stock patterns");
    let buttons: [Button; CANCEL + 1] = from_fn(|index| {
        let Some(stock) = STOCK.get(index) else { return dialog.button(248, 262, 80, "Cancel") };
        let button = dialog.button(20 + 136 * (index as i16 % 4), 102 + 108 * (index as i16 / 4), 128, stock.name);
        let frame = Rect { y: button.area.y - 58, height: 59, ..button.area };
        draw_stock(dialog.screen, frame, stock);
        gem::print_centred(dialog.screen, Rect { y: button.area.bottom(), ..button.area }, Style::Plain, stock.kind);
        button.draw(dialog.screen, Look::Plain);
        // The picture is part of the button.
        Button { area: Rect { height: frame.height + Button::HEIGHT - 1, ..frame }, ..button }
    });
    buttons[CANCEL].draw(dialog.screen, Look::Default);
    STOCK.get(dialog.choice(&buttons, CANCEL, CANCEL))
}

fn draw_stock(screen: &mut Screen, frame: Rect, stock: &Stock) {
    let (width, height) = (stock.size().width as i16, stock.size().height as i16);
    let pitch = ((frame.width - 8) / width).min((frame.height - 6) / height).min(8);
    let corner = frame.at((frame.width - pitch * width + 1) / 2, (frame.height - pitch * height + 1) / 2);
    screen.outline(frame, 1);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if stock.is_alive(x as usize, y as usize) {
            screen.fill(Rect::new(corner.x + pitch * x, corner.y + pitch * y, pitch - 1, pitch - 1), Pattern::BLACK);
        }
    }
}

/// Gives the new rule, or the old one if the player cancels.
pub fn edit_rule(screen: &mut Screen, old: Rule) -> Rule {
    const DIGITS: &str = "012345678";
    const SURVIVES: usize = DIGITS.len();
    const NAMED: usize = 2 * DIGITS.len();
    const ACCEPT: usize = NAMED + RULES.len();
    const CANCEL: usize = ACCEPT + 1;

    let mut dialog = open(screen, 400, 256, "Rule");
    for (y, label) in [(44, "            Live neighbours"), (69, "Born"), (99, "Survives")] {
        dialog.screen.print(dialog.area.at(24, y), Style::Plain, label);
    }
    let buttons: [Button; CANCEL + 1] = from_fn(|index| match index {
        ..NAMED => {
            let (count, row) = (index % SURVIVES, index / SURVIVES);
            dialog.button(112 + 30 * count as i16, 66 + 30 * row as i16, 24, &DIGITS[count..=count])
        }
        NAMED..ACCEPT => {
            let (column, row) = ((index - NAMED) as i16 % 3, (index - NAMED) as i16 / 3);
            dialog.button(24 + 120 * column, 140 + 30 * row, 112, RULES[index - NAMED].0)
        }
        ACCEPT => dialog.button(104, 216, 80, "OK"),
        _ => dialog.button(216, 216, 80, "Cancel"),
    });
    let (mut rule, mut shown) = (old, [None; CANCEL + 1]);
    loop {
        for (index, button) in buttons.iter().enumerate() {
            let look = match index {
                0 => Look::Disabled,
                ..SURVIVES if rule.born >> index & 1 != 0 => Look::Selected,
                SURVIVES..NAMED if rule.survives >> (index - SURVIVES) & 1 != 0 => Look::Selected,
                NAMED..ACCEPT if rule == RULES[index - NAMED].1 => Look::Selected,
                ACCEPT => Look::Default,
                _ => Look::Plain,
            };
            if shown[index].replace(look) != Some(look) {
                button.draw(dialog.screen, look);
            }
        }
        match dialog.choice(&buttons, ACCEPT, CANCEL) {
            0 => {}
            count @ ..SURVIVES => rule.born ^= 1 << count,
            index @ ..NAMED => rule.survives ^= 1 << (index - SURVIVES),
            index @ ..ACCEPT => rule = RULES[index - NAMED].1,
            ACCEPT => return rule,
            _ => return old,
        }
    }
}
