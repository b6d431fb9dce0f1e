//! A generation each frame, and what each key does to that.

use core::ops::ControlFlow;

use petri_automata::decimal;
use petri_automata::line::{Automaton, Row, Rule, Settings};
use petri_automata::random::Random;
use petri_guest::c64::{self, Colour, Key, Mode, Screen, Window, font};

use crate::caption::Caption;
use crate::menu::{self, Command};
use crate::picture::Picture;
use crate::{gallery, start_editor};

/// Something that the player is changing while its effect is painted, with the place of the cursor in it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Editing {
    Rule(u8),
    Colour(u8),
}

struct App {
    screen: Screen,
    picture: Picture,
    random: Random,
    stirs: bool,
    rule: Rule,
    start: Row,
    wraps: bool,
    colours: [Colour; 4],
    automaton: Automaton,
    /// The generation that is painted next, and how many have been.
    row: Row,
    painted: u32,
    /// The picture is held when so many are painted.
    limit: Option<u32>,
    is_paused: bool,
    editing: Option<Editing>,
    has_caption: bool,
}

/// Paints until the player quits.
pub fn run(settings: &Settings) {
    let screen = Screen::open();
    let mut random = Random::new(settings.session.seed);
    let start = settings.start.unwrap_or_else(|| Row::random(&mut random));
    let rule = settings.rule.unwrap_or_else(|| Rule::random(&mut random, &start, settings.wrap));
    let mut app = App {
        picture: Picture::new(&screen),
        screen,
        random,
        stirs: settings.session.stir,
        rule,
        start,
        wraps: settings.wrap,
        colours: settings.colours.map(Colour::numbered),
        automaton: Automaton::new(rule, settings.wrap),
        row: start,
        painted: 0,
        limit: settings.session.generations,
        is_paused: false,
        editing: None,
        has_caption: false,
    };
    app.leave_picture();
    app.picture.clear(&app.screen);
    app.return_to_picture();
    loop {
        app.screen.wait_for_frame();
        if app.limit == Some(app.painted) {
            if settings.session.exit {
                app.screen.wait_for_frame();
                app.screen.wait_for_frame();
                petri_guest::exit(0);
            }
        } else if !app.is_paused && !app.is_full_while_editing() {
            app.paint();
        }
        if c64::next_key_or_joystick().is_some_and(|key| app.key(key).is_break()) {
            return;
        }
    }
}

impl App {
    /// Scrolling needs the border, so an editor's picture stops at the bottom of the screen.
    fn is_full_while_editing(&self) -> bool {
        self.editing.is_some() && self.painted >= 200
    }

    fn paint(&mut self) {
        self.picture.add(&self.row);
        self.painted += 1;
        if self.has_caption && self.picture.scrolls() && !self.is_paused {
            self.has_caption = false;
            self.screen.hide_sprites();
        }
        self.picture.show(&mut self.screen, self.has_caption);
        self.automaton.step(&mut self.row.0);
    }

    fn key(&mut self, key: Key) -> ControlFlow<()> {
        let was_held = self.limit.take() == Some(self.painted);
        self.is_paused |= was_held;
        match (self.editing, Command::of_key(key)) {
            (Some(_), _) if matches!(key, Key::Return | Key::Escape) => self.editing = None,
            (Some(Editing::Rule(cursor)), None) => self.edit_rule(cursor, key),
            (Some(Editing::Colour(cursor)), None) => self.edit_colour(cursor, key),
            (_, Some(command)) => self.obey(command)?,
            (None, None) => match key {
                Key::Up => self.obey(Command::Pause)?,
                Key::Down => self.obey(Command::Step)?,
                _ => {
                    self.leave_picture();
                    let generation = self.generation();
                    let command = menu::choose(&mut self.screen, self.rule, generation, self.wraps);
                    self.leave_picture();
                    self.return_to_picture();
                    command.map_or(ControlFlow::Continue(()), |command| self.obey(command))?;
                }
            },
        }
        self.show_caption();
        ControlFlow::Continue(())
    }

    fn obey(&mut self, command: Command) -> ControlFlow<()> {
        self.editing = None;
        if self.stirs {
            self.random.stir(self.painted << 8 | u32::from(self.screen.frames()));
        }
        match command {
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Step => {
                self.is_paused = true;
                self.screen.wait_for_frame();
                self.paint();
            }
            Command::Restart => self.restart(),
            Command::Gallery => {
                let choice = gallery::choose(&mut self.screen, self.rule, self.colours);
                self.leave_picture();
                self.rule = choice.unwrap_or(self.rule);
                // Some of these rules make nothing of a few cells.
                if choice.is_some() && !Automaton::new(self.rule, self.wraps).is_lively(self.start) {
                    self.start = Row::random(&mut self.random);
                }
                self.restart();
                self.return_to_picture();
            }
            Command::EditRule => {
                self.editing = Some(Editing::Rule(0));
                self.restart();
            }
            Command::RandomRule => {
                self.rule = Rule::random(&mut self.random, &self.start, self.wraps);
                self.restart();
            }
            Command::EditStart => {
                self.leave_picture();
                let start = start_editor::edit(&mut self.screen, self.start, self.colours, &mut self.random);
                self.leave_picture();
                if let Some(start) = start {
                    self.start = start;
                    self.restart();
                }
                self.return_to_picture();
            }
            Command::RandomStart => {
                self.start = Row::random(&mut self.random);
                self.restart();
            }
            Command::Wrap => {
                self.wraps = !self.wraps;
                self.restart();
            }
            Command::Colours => self.editing = Some(Editing::Colour(1)),
            Command::Help => {
                self.leave_picture();
                menu::show_help(&mut self.screen);
                self.leave_picture();
                self.return_to_picture();
            }
            Command::Quit => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn edit_rule(&mut self, cursor: u8, key: Key) {
        let digit = &mut self.rule.0[usize::from(cursor)];
        let (new, step) = match key {
            Key::Char(new @ b'0'..=b'3') => (new - b'0', 1),
            Key::Up => ((*digit + 1) % 4, 0),
            Key::Down => ((*digit + 3) % 4, 0),
            Key::Right => (*digit, 1),
            Key::Left | Key::Backspace => (*digit, 9),
            _ => return,
        };
        self.editing = Some(Editing::Rule((cursor + step) % 10));
        if core::mem::replace(digit, new) != new {
            self.restart();
        }
    }

    fn edit_colour(&mut self, cursor: u8, key: Key) {
        let colour = &mut self.colours[usize::from(cursor)];
        match key {
            Key::Up => *colour = Colour::numbered(*colour as u8 + 1),
            Key::Down => *colour = Colour::numbered(*colour as u8 + 15),
            Key::Right => self.editing = Some(Editing::Colour((cursor + 1) % 4)),
            Key::Left => self.editing = Some(Editing::Colour((cursor + 3) % 4)),
            _ => {}
        }
        self.picture.set_colours(&mut self.screen, self.colours);
    }

    /// The number of the lowest generation on the screen.
    fn generation(&self) -> u32 {
        self.painted.saturating_sub(1)
    }

    fn restart(&mut self) {
        self.picture.clear(&self.screen);
        self.automaton = Automaton::new(self.rule, self.wraps);
        (self.row, self.painted, self.is_paused) = (self.start, 0, false);
    }

    /// Blanks the screen, so that nobody sees the colours of text and picture change places.
    fn leave_picture(&mut self) {
        self.screen.hide_sprites();
        self.screen.show(Mode::Blank, Window::FULL);
        self.screen.wait_for_frame();
    }

    fn return_to_picture(&mut self) {
        self.picture.set_colours(&mut self.screen, self.colours);
        self.show_caption();
    }

    fn show_caption(&mut self) {
        let caption = self.caption();
        self.has_caption = caption.is_some();
        match caption {
            Some(caption) => caption.show(&mut self.screen, self.colours[0]),
            None => self.screen.hide_sprites(),
        }
        self.picture.show(&mut self.screen, self.has_caption);
    }

    fn caption(&self) -> Option<Caption> {
        let mut caption;
        match self.editing {
            Some(Editing::Rule(cursor)) => {
                caption = Caption::new(b"Sum  0123456789 \x18\x19\x1B\x1A 0-3", b"Rule 0000000000   RETURN");
                caption.write(1, 5, &self.rule.digits());
                (0..2).for_each(|line| caption.0[line][5 + usize::from(cursor)] |= font::REVERSED);
            }
            Some(Editing::Colour(cursor)) => {
                caption = Caption::new(b"Cell 0  1  2  3     \x18\x19\x1B\x1A", b"Ink               RETURN");
                for (column, colour) in (5..).step_by(3).zip(self.colours) {
                    caption.write(1, column, &decimal::<2>(colour as u32));
                }
                caption.0[0][4 + 3 * usize::from(cursor)] = font::MARKER;
            }
            None if self.is_paused => {
                caption = Caption::new(b"0000000000  Gen.        ", b"SPACE run S step H help ");
                caption.write(0, 0, &self.rule.digits());
                caption.write(0, 17, &decimal::<7>(self.generation()));
            }
            None if self.picture.scrolls() || self.limit.is_some() => return None,
            None => {
                caption = Caption::new(b"0000000000  RETURN menu ", b"G gallery   SPACE pause ");
                caption.write(0, 0, &self.rule.digits());
            }
        }
        Some(caption)
    }
}
