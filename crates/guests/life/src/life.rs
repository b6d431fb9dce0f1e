//! The game as both machines play it.

use core::ops::ControlFlow;

use petri_automata::life::{Rule, Settings, Size, View};
use petri_automata::random::{ClassicRandom, Random};
use petri_automata::{Word as _, life};

use petri_guest::sound::{self, Instrument, Note, Voice, Wave};

use crate::machine::{self, VIEWS, Word};
use crate::stock::Stock;

pub type Field = life::Field<Word, { VIEWS.pixels.width / Word::CELLS + 2 }, { VIEWS.pixels.height + 2 }>;

enum Generator {
    Sound(Random),
    Classic(ClassicRandom),
}

pub struct Life {
    pub field: Field,
    pub rule: Rule,
    pub view: View,
    pub generation: u32,
    pub is_running: bool,
    generator: Generator,
}

impl Life {
    pub fn new(settings: &Settings) -> Self {
        let seed = settings.session.seed ^ if settings.session.stir { machine::entropy() } else { 0 };
        sound::set_muted(true);
        Self {
            field: Field::new(VIEWS.size(settings.view)),
            rule: settings.rule,
            view: settings.view,
            generation: 0,
            is_running: true,
            generator: match settings.classic_random {
                true => Generator::Classic(ClassicRandom::new(seed)),
                false => Generator::Sound(Random::new(seed)),
            },
        }
    }

    pub fn step(&mut self) {
        self.field.step(self.rule);
        self.generation = self.generation.saturating_add(1);
    }

    /// Counting the cells takes a good part of a step, so a running game does it only as often as one can read it.
    pub fn is_worth_counting(&self) -> bool {
        !self.is_running || self.generation.is_multiple_of(if self.view == View::Text { 8 } else { 16 })
    }

    /// Counts the cells. While the game runs, that also chooses a note of a pentatonic scale.
    pub fn count(&self) -> u32 {
        const HUM: Instrument = Instrument { wave: Wave::Triangle, volume: 10, fade: 2 };
        let population = u32::from(self.field.population());
        if self.is_running && population > 0 {
            let note = const { Note::named("A3") }.up([0, 3, 5, 7, 10, 12, 15, 17][population as usize % 8]);
            sound::play_note(Voice::First, note, HUM);
        }
        population
    }

    pub fn scatter(&mut self) {
        match &mut self.generator {
            Generator::Sound(random) => self.field.scatter(random),
            Generator::Classic(random) => self.field.scatter_classic(random),
        }
        self.generation = 0;
    }

    /// Clears the field, and centres a pattern whose rows come eight cells at a time.
    pub fn place(&mut self, size: Size, cells: impl Fn(usize, usize) -> u8) {
        self.field.clear();
        self.generation = 0;
        let (left, top) = self.field.size().margins(size);
        for row in 0..size.height {
            for byte in 0..size.width.div_ceil(8) {
                let (mut cells, mut x) = (cells(row, byte), left + 8 * byte);
                while cells != 0 {
                    if cells >= 0x80 {
                        self.field.set(x, top + row, true);
                    }
                    (cells, x) = (cells << 1, x + 1);
                }
            }
        }
    }

    pub fn place_stock(&mut self, stock: &Stock) {
        self.place(stock.size(), |row, byte| {
            (0..8).fold(0, |cells, x| cells << 1 | u8::from(stock.is_alive(8 * byte + x, row)))
        });
    }

    /// Does the part of a command that is the same on both machines.
    pub fn obey(&mut self, command: Command) -> ControlFlow<()> {
        match command {
            Command::RunOrPause => self.is_running = !self.is_running,
            Command::Step => {
                self.is_running = false;
                self.step();
            }
            // It stops too, as what comes next is drawing.
            Command::Clear => {
                self.field.clear();
                (self.generation, self.is_running) = (0, false);
            }
            Command::Random => self.scatter(),
            Command::View => self.switch_view(),
            Command::Sound => sound::set_muted(!sound::is_muted()),
            Command::Quit => return ControlFlow::Break(()),
            Command::Stock | Command::Rule | Command::Help => {}
        }
        ControlFlow::Continue(())
    }

    fn switch_view(&mut self) {
        self.view = if self.view == View::Text { View::Pixels } else { View::Text };
        self.field.resize(VIEWS.size(self.view));
    }
}

/// What the player can ask for on either machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    RunOrPause,
    Step,
    Clear,
    Random,
    Stock,
    Rule,
    View,
    /// It has no key or button in play.
    #[cfg_attr(target_arch = "m68k", expect(dead_code, reason = "the help dialog has the switch"))]
    Sound,
    Help,
    Quit,
}

impl Command {
    /// Each with its key.
    pub const ALL: [(Self, u8); 9] = [
        (Self::RunOrPause, b' '),
        (Self::Step, b's'),
        (Self::Clear, b'c'),
        (Self::Random, b'r'),
        (Self::Stock, b'p'),
        (Self::Rule, b'b'),
        (Self::View, b'v'),
        (Self::Help, b'h'),
        (Self::Quit, b'q'),
    ];

    pub fn of_letter(letter: u8) -> Option<Self> {
        Self::ALL.iter().find(|(_, key)| *key == letter.to_ascii_lowercase()).map(|&(command, _)| command)
    }
}

/// A rule's name, with spaces after it. One that is too long is cut short with `>`.
pub fn rule_name<const LENGTH: usize>(rule: Rule) -> [u8; LENGTH] {
    let (mut name, mut length) = ([b' '; LENGTH], 0);
    rule.spell(|character| {
        name[length.min(LENGTH - 1)] = if length < LENGTH { character } else { b'>' };
        length += 1;
    });
    name
}

/// Well-known rules, for the rule editors.
pub const RULES: [(&str, Rule); 6] = [
    ("Life", Rule::CONWAY),
    ("HighLife", Rule::of(&[3, 6], &[2, 3])),
    ("Day & Night", Rule::of(&[3, 6, 7, 8], &[3, 4, 6, 7, 8])),
    ("Maze", Rule::of(&[3], &[1, 2, 3, 4, 5])),
    ("Seeds", Rule::of(&[2], &[])),
    ("Replicator", Rule::of(&[1, 3, 5, 7], &[1, 3, 5, 7])),
];
