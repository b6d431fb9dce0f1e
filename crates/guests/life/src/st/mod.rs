//! Life on the ST: the field above a line of buttons, and the mouse to draw with.

mod dialogs;

use core::ops::ControlFlow;

use petri_automata::decimal;
use petri_automata::life::{Rule, Size, View, Views};
pub use petri_guest::st::entropy;
use petri_guest::st::{self, Button, Event, Key, Pattern, Point, Rect, Screen, Sprite, Style, font};

use crate::life::{Command, Life, rule_name};

pub type Word = u32;
pub const VIEWS: Views = Views::ST;

const FIELD: Rect = Rect::new(0, 0, 640, 384);
const STATUS: Rect = Rect::new(0, FIELD.height, 640, 16);
/// The first column and the width of each command's button, in characters.
const BUTTONS: [(i16, i16); 9] = [(21, 6), (27, 5), (32, 6), (38, 7), (45, 8), (53, 12), (65, 5), (70, 5), (75, 5)];
/// No faster than 24 generations a second, so that the eye can follow.
const FRAMES_PER_GENERATION: u32 = 3;

/// Prints all the lines in one call, which spares the console most of its scrolling.
pub fn print_lines(size: Size, fill: impl Fn(usize, &mut [u8])) {
    let mut text = [0; (VIEWS.pixels.width + 2) * VIEWS.pixels.height];
    let text = &mut text[..(size.width + 2) * size.height];
    for (y, line) in text.chunks_mut(size.width + 2).enumerate() {
        fill(y, &mut line[..size.width]);
        line[size.width..].copy_from_slice(b"\r\n");
    }
    st::print_bytes(text);
}

pub struct Terminal {
    screen: Screen,
    last_generation_frame: u32,
    /// What the buttons say.
    labelled: Option<(bool, Rule)>,
}

impl Terminal {
    pub fn open() -> Option<Self> {
        Some(Self { screen: gem::open_screen()?, last_generation_frame: 0, labelled: None })
    }

    /// Draws the field afresh.
    pub fn redraw(&mut self, life: &mut Life) {
        self.screen.fill(FIELD, Pattern::WHITE);
        if life.view == View::Text {
            for (y, &bits) in (0..FIELD.height).zip(font::glyph('.').iter().cycle()).filter(|(_, bits)| **bits != 0) {
                self.screen.fill(Rect { y, height: 1, ..FIELD }, Pattern([u16::from_be_bytes([bits; 2]); 4]));
            }
        }
        life.field.forget();
        self.show_changes(life);
    }

    /// Draws what the last step, clearing or scattering has changed.
    pub fn show_changes(&mut self, life: &Life) {
        for strip in life.field.strips() {
            if life.view == View::Pixels {
                self.screen.draw_doubled(Point::new(2 * strip.x as i16, 2 * strip.y as i16), strip.now);
                continue;
            }
            for (y, (&before, &(mut now))) in (strip.y..).zip(strip.before.iter().zip(strip.now)) {
                let (mut changed, mut x) = (before ^ now, strip.x);
                while changed != 0 {
                    if changed >> 31 != 0 {
                        self.draw_cell(View::Text, x, y, now >> 31 != 0);
                    }
                    (changed, now, x) = (changed << 1, now << 1, x + 1);
                }
            }
        }
        self.show_status(life);
    }

    pub fn show_status(&mut self, life: &Life) {
        if self.labelled.replace((life.is_running, life.rule)) != Some((life.is_running, life.rule)) {
            self.draw_buttons(life);
        }
        self.print_status(STATUS.at(4 * 8, 0), &decimal::<7>(life.generation));
        if life.is_worth_counting() {
            self.print_status(STATUS.at(16 * 8, 0), &decimal::<5>(life.count()));
        }
        self.screen.present();
    }

    pub fn keep_pace(&mut self) {
        while st::frames().wrapping_sub(self.last_generation_frame) < FRAMES_PER_GENERATION {
            st::sleep();
        }
        self.last_generation_frame = st::frames();
    }

    pub fn show_whole_frame(&self) {
        st::wait_for_frame();
        st::wait_for_frame();
    }

    /// Deals with the clicks and keys that are waiting.
    pub fn obey_player(&mut self, life: &mut Life) -> ControlFlow<()> {
        // Until the mouse is first moved, nothing covers the field.
        if st::mouse().at != Point::default() {
            self.screen.set_pointer(Some(&Sprite::ARROW));
        }
        if !life.is_running {
            st::sleep();
        }
        while let Some(event) = st::next_event() {
            let command = match event {
                Event::Press(button, at) if FIELD.contains(at) => {
                    self.draw_stroke(life, button, at);
                    None
                }
                Event::Press(Button::Left, at) => {
                    let mut buttons = Command::ALL.into_iter().zip(BUTTONS.map(button_area));
                    let pressed = buttons.find(|(_, area)| area.contains(at));
                    pressed.filter(|&(_, area)| gem::track(&mut self.screen, area)).map(|((command, _), _)| command)
                }
                Event::Key(Key::Char(letter)) => Command::of_letter(letter),
                Event::Key(Key::Help | Key::Function(1)) => Some(Command::Help),
                _ => None,
            };
            if let Some(command) = command {
                self.obey(life, command)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn obey(&mut self, life: &mut Life, command: Command) -> ControlFlow<()> {
        life.obey(command)?;
        match command {
            Command::Stock => {
                dialogs::choose_stock(&mut self.screen).into_iter().for_each(|stock| life.place_stock(stock))
            }
            Command::Rule => life.rule = dialogs::edit_rule(&mut self.screen, life.rule),
            Command::View => self.redraw(life),
            Command::Help => dialogs::show_help(&mut self.screen),
            _ => {}
        }
        self.show_changes(life);
        ControlFlow::Continue(())
    }

    /// Follows the mouse until its button is let go. The left one flips the first square and does the same to the
    /// rest, and the right one erases.
    fn draw_stroke(&mut self, life: &mut Life, button: Button, start: Point) {
        let (width, height) = cell_size(life.view);
        let square = |at: Point| (at.x / width, at.y.min(FIELD.height - 1) / height);
        let (mut x, mut y) = square(start);
        let alive = button == Button::Left && !life.field.get(x as usize, y as usize);
        loop {
            // The place is taken first, so that it is not from after a release that is about to be found.
            let (now, event) = (st::mouse().at, st::next_event());
            let end = if let Some(Event::Release(_, at)) = event { Some(at) } else { None };
            let (to_x, to_y) = square(end.unwrap_or(now));
            let (from_x, from_y, steps) = (x, y, (to_x - x).abs().max((to_y - y).abs()).max(1));
            for step in 0..=steps {
                let between =
                    |from: i16, to: i16| from + (i32::from(to - from) * i32::from(step) / i32::from(steps)) as i16;
                (x, y) = (between(from_x, to_x), between(from_y, to_y));
                life.field.set(x as usize, y as usize, alive);
                self.draw_cell(life.view, x as usize, y as usize, alive);
            }
            if end.is_some() {
                return self.show_status(life);
            }
            self.screen.present();
            st::sleep();
        }
    }

    fn draw_cell(&mut self, view: View, x: usize, y: usize, alive: bool) {
        let (width, height) = cell_size(view);
        let area = Rect::new(x as i16 * width, y as i16 * height, width, height);
        match view {
            View::Text => self.screen.draw_char(area.at(0, 0), if alive { '*' } else { '.' }, Style::Plain),
            View::Pixels => self.screen.fill(area, if alive { Pattern::BLACK } else { Pattern::WHITE }),
        }
    }

    fn draw_buttons(&mut self, life: &Life) {
        self.screen.fill(STATUS, Pattern::BLACK);
        self.print_status(STATUS.at(0, 0), b"Gen         Pop");
        let rule = rule_name::<11>(life.rule);
        let rule = str::from_utf8(rule.trim_ascii()).unwrap_or_default();
        let first = if life.is_running { "Pause" } else { "Run" };
        let labels = [first, "Step", "Clear", "Random", "Pattern", rule, "View", "Help", "Quit"];
        for (label, area) in labels.into_iter().zip(BUTTONS.map(button_area)) {
            self.screen.fill(area, Pattern::WHITE);
            gem::print_centred(&mut self.screen, area, Style::Plain, label);
            self.screen.outline(area, 1);
        }
    }

    fn print_status(&mut self, at: Point, text: &[u8]) {
        for (x, &character) in (0..).step_by(8).zip(text) {
            self.screen.draw_char(at.offset(x, 0), character.into(), Style::Inverse);
        }
    }
}

fn cell_size(view: View) -> (i16, i16) {
    if view == View::Text { (8, 16) } else { (2, 2) }
}

fn button_area((column, width): (i16, i16)) -> Rect {
    Rect { x: 8 * column, width: 8 * width, ..STATUS }
}
