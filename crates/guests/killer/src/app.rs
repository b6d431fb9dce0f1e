//! The course of a game, and what each click and key does in it.

use core::ops::ControlFlow;

use gem::Look;
use petri_automata::killer::scores::Entry;
use petri_automata::killer::{Adviser, Game, Landing, MIDDLE, Outcome, Rule, START_CELLS, Settings, Square, Squares};
use petri_automata::random::Random;
use petri_guest::st::{self, Button, Event, Key, Point, Screen, Sprite};

use crate::board::{self, Board, Mark, Marks};
use crate::history::History;
use crate::name_entry::NameEntry;
use crate::panel::{Command, Page, Panel};
use crate::records::{self, Records, Trouble};
use crate::{dialogs, sounds};

enum Phase {
    /// The player sets the start cells.
    Placing {
        clicks_left: u8,
    },
    Playing,
    /// The game is won, with a place in the table.
    Naming(NameEntry),
}

struct App {
    screen: Screen,
    board: Board,
    panel: Panel,
    random: Random,
    stirs: bool,
    records: Records,
    adviser: Adviser,
    history: History,
    phase: Phase,
    start: Squares,
    game: Game,
    is_ranked: bool,
    previews: bool,
    hint: Option<Square>,
    /// What the page shows in place of advice, until the next move.
    page: Option<Page>,
}

/// Plays until the player quits.
pub fn run(mut screen: Screen, settings: &Settings) {
    screen.set_pointer(Some(&Sprite::ARROW));
    let board = Board::new(&mut screen);
    // The panel takes a moment, so there is something to look at meanwhile.
    screen.present();
    let mut app = App {
        board,
        panel: Panel::new(&mut screen),
        screen,
        random: Random::new(settings.session.seed),
        stirs: settings.session.stir,
        records: Records::default(),
        adviser: Adviser::default(),
        history: History::new(),
        phase: Phase::Playing,
        start: settings.cells,
        game: Game::new(settings.rule, Squares::NONE),
        is_ranked: true,
        previews: false,
        hint: None,
        page: None,
    };
    let trouble = app.records.refresh().err();
    if settings.cells.is_empty() {
        app.new_game()
    } else {
        app.restart()
    }
    app.page = trouble.map(|trouble| Page::Notice(dialogs::notice(trouble)));
    loop {
        app.show();
        let flow = loop {
            match st::wait_for_event() {
                Event::Press(Button::Left, point) => break app.press(point),
                Event::Key(key) => break app.key(key),
                _ => {}
            }
        };
        if flow.is_break() {
            return;
        }
    }
}

impl App {
    fn press(&mut self, point: Point) -> ControlFlow<()> {
        if let Some((command, area)) = Command::at(point) {
            if self.look_of(command) != Look::Disabled && gem::track(&mut self.screen, area) {
                return self.obey(command);
            }
        } else if matches!(self.phase, Phase::Naming(_)) {
            if let Some(key) = NameEntry::key_at(&mut self.screen, point) {
                return self.key(key);
            }
        } else if let Some(square) = board::square_at(point) {
            match self.phase {
                Phase::Placing { clicks_left } => self.place(square, clicks_left),
                _ => self.jump(square),
            }
        }
        ControlFlow::Continue(())
    }

    fn key(&mut self, key: Key) -> ControlFlow<()> {
        match (&mut self.phase, Command::of_key(key)) {
            (Phase::Naming(_), _) if key == Key::Return => self.record_win(),
            (Phase::Naming(entry), _) => entry.edit(&mut self.screen, key),
            (_, Some(command)) => {
                if self.look_of(command) != Look::Disabled {
                    return self.obey(command);
                }
            }
            (_, None) => self.page = None,
        }
        ControlFlow::Continue(())
    }

    fn obey(&mut self, command: Command) -> ControlFlow<()> {
        // A win is kept, whatever the player does next.
        self.record_win();
        let may_leave =
            |app: &mut Self, question, deed| !app.is_under_way() || dialogs::confirm(&mut app.screen, question, deed);
        match command {
            Command::Undo => self.undo(),
            Command::Hint => self.find_hint(),
            Command::Preview => self.previews = !self.previews,
            Command::Scores if matches!(self.page, Some(Page::Scores(..))) => self.page = None,
            Command::Scores => {
                let trouble = self.records.refresh().err().filter(|_| self.records.table.entries().is_empty());
                let table = Page::Scores(self.records.table, None);
                self.page = Some(trouble.map_or(table, |trouble| Page::Notice(dialogs::notice(trouble))));
            }
            Command::Rule => self.change_rule(),
            Command::Help => dialogs::show_help(&mut self.screen),
            Command::Restart if may_leave(self, "Start this game\nover again?", "Restart") => self.restart(),
            Command::New if may_leave(self, "Give up this game\nfor a new one?", "New") => self.new_game(),
            Command::Quit if may_leave(self, "Give up this game\nand quit?", "Quit") => {
                self.save();
                return ControlFlow::Break(());
            }
            Command::Restart | Command::New | Command::Quit => {}
        }
        ControlFlow::Continue(())
    }

    fn is_under_way(&self) -> bool {
        self.game.outcome.is_none() && !self.history.is_empty()
    }

    fn new_game(&mut self) {
        self.begin(Phase::Placing { clicks_left: 0 }, Squares::NONE);
        self.show();
        if dialogs::ask_whether_player_places(&mut self.screen) {
            self.phase = Phase::Placing { clicks_left: START_CELLS };
        } else {
            if self.stirs {
                self.random.stir(st::entropy());
            }
            self.start = petri_automata::killer::random_cells(&mut self.random);
            self.restart();
        }
    }

    fn restart(&mut self) {
        self.begin(Phase::Playing, self.start);
        self.check_for_high_score();
    }

    fn begin(&mut self, phase: Phase, cells: Squares) {
        self.game = Game::new(self.game.rule, cells);
        self.is_ranked = self.game.rule == Rule::KILLER;
        (self.phase, self.hint, self.page) = (phase, None, None);
        self.history.clear();
    }

    /// A click on a cell that is already set is used up too.
    fn place(&mut self, square: Square, clicks_left: u8) {
        if MIDDLE.contains(&square.column) && MIDDLE.contains(&square.row) {
            self.game.cells.insert(square);
            (self.phase, self.page) = (Phase::Placing { clicks_left: clicks_left - 1 }, None);
            if clicks_left == 1 {
                self.start = self.game.cells;
                self.restart();
            }
        }
    }

    fn jump(&mut self, to: Square) {
        let before = self.game;
        let Some(landing) = self.game.jump(to) else { return };
        self.board.show_jump(&mut self.screen, before.killer, to);
        self.screen.present();
        sounds::landed(landing, &self.game);
        self.history.push(before);
        (self.hint, self.page) = (None, None);
        if landing == Landing::Empty {
            self.game.grow();
        }
        sounds::move_is_over(landing, &self.game);
        self.check_for_high_score();
    }

    fn undo(&mut self) {
        if let Some(game) = self.history.pop() {
            (self.game, self.is_ranked, self.hint, self.page) = (game, false, None, None);
        }
    }

    fn find_hint(&mut self) {
        if self.hint.is_none() {
            self.screen.set_pointer(Some(&gem::HOURGLASS));
            self.hint = self.adviser.hint(&self.game);
            self.screen.set_pointer(Some(&Sprite::ARROW));
        }
        (self.is_ranked, self.page) = (false, None);
    }

    /// A new rule starts the game again, from the same cells.
    fn change_rule(&mut self) {
        let Some(rule) = dialogs::edit_rule(&mut self.screen, self.game.rule).filter(|&rule| rule != self.game.rule)
        else {
            return;
        };
        self.game.rule = rule;
        self.is_ranked = rule == Rule::KILLER;
        if matches!(self.phase, Phase::Playing) {
            self.restart();
        }
    }

    fn check_for_high_score(&mut self) {
        let place = self.records.table.place_for(self.game.score, self.game.generation);
        if self.game.outcome == Some(Outcome::Won) && self.is_ranked && place.is_some() {
            self.show_board();
            self.phase = Phase::Naming(NameEntry::open(&mut self.screen));
        }
    }

    fn record_win(&mut self) {
        let Phase::Naming(NameEntry { name, .. }) = self.phase else { return };
        let name = if name.trim_ascii().is_empty() { *b"ANONYMOUS " } else { name };
        let entry = Entry { name, score: self.game.score, generations: self.game.generation };
        self.phase = Phase::Playing;
        self.records.add(entry);
        self.show_place(entry);
        self.save();
        // The save may have brought in other games' wins.
        self.show_place(entry);
    }

    fn show_place(&mut self, entry: Entry) {
        let table = self.records.table;
        self.page = Some(Page::Scores(table, table.entries().iter().rposition(|&other| other == entry)));
        self.show();
    }

    fn save(&mut self) {
        let mut result = if self.records.is_saved() { Ok(()) } else { self.records.save() };
        while let Err(trouble) = result
            && dialogs::ask_whether_to_retry(&mut self.screen, trouble)
        {
            let cleared = if matches!(trouble, Trouble::Unreadable(_)) { records::set_aside() } else { Ok(()) };
            result = cleared.and_then(|()| self.records.save());
        }
    }

    fn show(&mut self) {
        let is_warned = self.show_board();
        let page = match self.phase {
            Phase::Naming(_) => Page::Lent,
            _ => self.page.unwrap_or_else(|| self.advice(is_warned)),
        };
        let looks = Command::ALL.map(|command| self.look_of(command));
        self.panel.show_status(&mut self.screen, &self.game, self.is_ranked);
        self.panel.show_page(&mut self.screen, page);
        self.panel.show_buttons(&mut self.screen, looks);
        self.screen.present();
    }

    /// Tells whether the next generation would escape.
    fn show_board(&mut self) -> bool {
        let game = &self.game;
        let mut marks = Marks::NONE;
        marks[Mark::Killer].insert(game.killer);
        marks[Mark::Cell] = game.cells.inside();
        if let Phase::Placing { clicks_left } = self.phase {
            let middle = MIDDLE.flat_map(|row| MIDDLE.map(move |column| Square::new(column, row)));
            marks[Mark::Reach] = middle.filter(|_| clicks_left > 0).collect();
        } else if game.outcome.is_some() {
            marks[Mark::Escaped] = game.cells.without(&marks[Mark::Cell]);
        } else {
            let next = game.next_generation();
            let inside = next.inside();
            marks[Mark::Reach] = game.moves().filter(|&square| Some(square) != self.hint).collect();
            marks[Mark::Hint] = self.hint.into_iter().collect();
            marks[Mark::Warning] = next.without(&inside);
            if self.previews {
                marks[Mark::Birth] = inside.without(&game.cells);
                marks[Mark::Dying] = game.cells.without(&next);
                marks[Mark::Cell] = game.cells.without(&marks[Mark::Dying]);
            }
        }
        self.board.show(&mut self.screen, &marks);
        self.screen.present();
        !marks[Mark::Warning].is_empty()
    }

    fn advice(&self, is_warned: bool) -> Page {
        const CLICKS_LEFT: [&str; START_CELLS as usize + 1] = [
            "A new game",
            "One more cell",
            "Two more cells",
            "Three more cells",
            "Four more cells",
            "Five more cells",
            "Six more cells",
            "Place seven cells",
        ];
        let (headline, text) = match (&self.phase, self.game.outcome) {
            (Phase::Placing { clicks_left: 0 }, _) => (CLICKS_LEFT[0], "Kill the colony before\nit leaves the board."),
            (&Phase::Placing { clicks_left }, _) => {
                (CLICKS_LEFT[usize::from(clicks_left)], "Click on the marked\nsquares in the middle.")
            }
            (_, Some(Outcome::Won)) => ("You win!", "The colony is finished.\nClick New for another."),
            (_, Some(Outcome::Lost)) => ("The colony has escaped", "You lose. Undo a move,\nrestart, or click New."),
            _ if self.hint.is_some() && self.adviser.sees_win() => {
                ("A hint", "Jump to the dark square.\nIt leads to a win.")
            }
            _ if self.hint.is_some() => ("A hint", "Jump to the dark square.\nIt is the best I can see."),
            _ if is_warned => ("Danger!", "If your turn ends now,\nthe colony escapes."),
            _ if self.game.chain > 0 => ("Jump again", "An empty square ends\nyour turn."),
            _ => ("Your turn", "Click on a marked square.\nLand on a cell to kill it\nand jump again."),
        };
        Page::Advice(headline, text)
    }

    fn look_of(&self, command: Command) -> Look {
        let is_placing = matches!(self.phase, Phase::Placing { .. });
        match command {
            Command::Undo if self.history.is_empty() => Look::Disabled,
            Command::Hint if is_placing || self.game.outcome.is_some() => Look::Disabled,
            Command::Restart if is_placing => Look::Disabled,
            Command::Preview if self.previews => Look::Selected,
            Command::Scores if matches!(self.page, Some(Page::Scores(..))) => Look::Selected,
            _ => Look::Plain,
        }
    }
}
