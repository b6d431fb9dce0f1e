//! Twelve good rules, each with a small picture of what it grows.

use petri_automata::line::wide::{Automaton, Rule};
use petri_guest::st::{Key, Rect, Surface};

use super::colours::Colours;
use super::page::{Deed, Page, WHOLE, cell_area, cell_at};

const ACROSS: usize = 4;
const COUNT: usize = Rule::GALLERY.len();
const FRAME: Rect = Rect::new(0, 14, 80, 62);
/// A picture leaves two pixels to each side, for the frame of the chosen one.
const CELLS: usize = FRAME.width as usize - 4;

/// `None` if the player wants none of them.
pub fn choose(page: &mut Page, current: Rule) -> Option<Rule> {
    page.surface().fill(WHOLE, 0);
    page.print(0, 2, "Gallery: click a rule. Esc goes back");
    let (mut chosen, mut painter) =
        (Rule::GALLERY.iter().position(|&rule| rule == current).unwrap_or(0), Painter::at(0));
    loop {
        let (frame, ink) = (cell_area(chosen, FRAME, ACROSS as i16), page.ink);
        page.outline(frame, ink);
        let deed = page.next_deed(&[], |surface| painter.paint(surface, frame, ink));
        page.outline(frame, 0);
        chosen += match deed {
            Deed::Key(Key::Return | Key::Char(b' ')) => return Some(Rule::GALLERY[chosen]),
            Deed::Key(Key::Escape) => return None,
            Deed::Click(_, at) => return cell_at(at, FRAME, ACROSS as i16, COUNT).map(|place| Rule::GALLERY[place]),
            Deed::Key(Key::Right | Key::Char(b'g')) => 1,
            Deed::Key(Key::Left) => COUNT - 1,
            Deed::Key(Key::Down) => ACROSS,
            Deed::Key(Key::Up) => COUNT - ACROSS,
            _ => 0,
        };
        chosen %= COUNT;
    }
}

/// Paints a row of pictures, a line at a time. Each grows from the magazine's five cells.
struct Painter {
    first: usize,
    y: i16,
    /// Each automaton with its line, and the colours of its states.
    pictures: [(Automaton, [u8; CELLS], [u8; 16]); ACROSS],
}

impl Painter {
    fn at(first: usize) -> Self {
        let picture = |across: usize| {
            let (rule, mut line) = (Rule::GALLERY[(first + across) % COUNT], [0; CELLS]);
            line[CELLS / 2 - 2..][..5].copy_from_slice(&[2, 0, 3, 1, 2]);
            (Automaton::new(rule, true), line, core::array::from_fn(|state| Colours::place(state as u8, rule.states())))
        };
        Self { first, y: 2, pictures: core::array::from_fn(picture) }
    }

    /// Tells whether there is more to do. It keeps the sides of the chosen one's frame.
    fn paint(&mut self, surface: &mut Surface<4>, frame: Rect, ink: u8) -> bool {
        if self.first >= COUNT {
            return false;
        }
        let (mut pixels, y) = ([0; 320], cell_area(self.first, FRAME, ACROSS as i16).y + self.y);
        for ((automaton, line, colours), part) in self.pictures.iter_mut().zip(pixels.chunks_mut(FRAME.width as usize))
        {
            part[2..].iter_mut().zip(*line).for_each(|(pixel, state)| *pixel = colours[usize::from(state & 15)]);
            automaton.step(line);
        }
        if (frame.y..frame.bottom()).contains(&y) {
            [frame.x, frame.right() - 1].into_iter().for_each(|x| pixels[x as usize] = ink);
        }
        surface.set_line(y, &pixels);
        self.y += 1;
        if self.y == FRAME.height - 2 {
            *self = Self::at(self.first + ACROSS);
        }
        true
    }
}
